DynamicInput(Name="DynamicInputs/Lerp/Lerp_Float", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "A + (B - A) * Alpha.";
    }
    Inputs = { float A = 0; float B = 1; float Alpha = 0.5; }
    Body = { return lerp(A, B, Alpha); }
}
