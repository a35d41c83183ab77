DynamicInput(Name="DynamicInputs/Fmod/ModuloInt", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = int;
        Description = "The remainder of A / B, with the sign of A; 0 when B is 0.";
    }
    Inputs = { int A = 0; int B = 1; }
    Body = { return B == 0 ? 0 : A % B; }
}
