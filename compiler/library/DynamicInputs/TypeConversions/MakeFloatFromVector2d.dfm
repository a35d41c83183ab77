DynamicInput(Name="DynamicInputs/TypeConversions/MakeFloatFromVector2d", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "One component of Vector2D.";
    }
    Enum Axis = { X; Y; }
    Inputs = { Vector2 Vector2D; Axis Channel = X; }
    Body = { return Channel == X ? Vector2D.x : Vector2D.y; }
}
