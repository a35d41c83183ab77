DynamicInput(Name="DynamicInputs/TypeConversions/MakeVector2D", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector2;
        Description = "(X, Y).";
    }
    Inputs = { float X = 0; float Y = 0; }
    Body = { return float2(X, Y); }
}
