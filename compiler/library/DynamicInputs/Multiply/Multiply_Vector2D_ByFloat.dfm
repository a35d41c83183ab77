DynamicInput(Name="DynamicInputs/Multiply/Multiply_Vector2D_ByFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector2;
        Description = "Vector2D * Float.";
    }
    Inputs = { Vector2 Vector2D = (1, 1); float Float = 1; }
    Body = { return Vector2D * Float; }
}
