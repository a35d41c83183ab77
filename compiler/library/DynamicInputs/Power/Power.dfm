DynamicInput(Name="DynamicInputs/Power/Power", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "A to the power B.";
    }
    Inputs = { float A = 1; float B = 1; }
    Body = { return pow(A, B); }
}
