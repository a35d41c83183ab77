DynamicInput(Name="DynamicInputs/Math/Max_Int", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = int;
        Description = "The greater of A and B.";
    }
    Inputs = { int A = 0; int B = 0; }
    Body = { return max(A, B); }
}
