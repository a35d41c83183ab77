DynamicInput(Name="DynamicInputs/Multiply/Multiply_LinearColorByFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Color;
        Description = "LinearColor * Float, alpha included.";
    }
    Inputs = { Color LinearColor = (1, 1, 1, 1); float Float = 1; }
    Body = { return LinearColor * Float; }
}
