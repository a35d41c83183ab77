DynamicInput(Name="DynamicInputs/Subtract/Subtract_Float", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "A - B.";
    }
    Inputs = { float A = 0; float B = 0; }
    Body = { return A - B; }
}
