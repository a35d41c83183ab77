DynamicInput(Name="DynamicInputs/TypeConversions/Vector2DFromFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector2;
        Description = "Value on both axes.";
    }
    Inputs = { float Value = 1; }
    Body = { return float2(Value, Value); }
}
