DynamicInput(Name="DynamicInputs/TypeConversions/VectorFromFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "Value on all three axes.";
    }
    Inputs = { float Value = 1; }
    Body = { return float3(Value, Value, Value); }
}
