DynamicInput(Name="DynamicInputs/Multiply/Multiply_Float", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "A * B.";
    }
    Inputs = { float A = 1; float B = 1; }
    Body = { return A * B; }
}
