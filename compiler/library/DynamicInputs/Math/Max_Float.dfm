DynamicInput(Name="DynamicInputs/Math/Max_Float", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "The greater of A and B.";
    }
    Inputs = { float A = 0; float B = 0; }
    Body = { return max(A, B); }
}
