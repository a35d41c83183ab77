DynamicInput(Name="DynamicInputs/Multiply/ScaleAndBiasFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Float * Scale + Bias.";
    }
    Inputs = { float Float = 0; float Scale = 1; float Bias = 0; }
    Body = { return Float * Scale + Bias; }
}
