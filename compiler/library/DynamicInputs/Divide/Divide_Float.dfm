DynamicInput(Name="DynamicInputs/Divide/Divide_Float", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "A / B, or 0 when B is within 1e-8 of zero.";
    }
    Inputs = { float A = 1; float B = 1; }
    Body = { return abs(B) > 1e-8 ? A / B : 0.0; }
}
