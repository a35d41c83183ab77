DynamicInput(Name="DynamicInputs/Multiply/Multiply_Int", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = int;
        Description = "A * B.";
    }
    Inputs = { int A = 1; int B = 1; }
    Body = { return A * B; }
}
