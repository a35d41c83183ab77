DynamicInput(Name="DynamicInputs/TypeConversions/MakeFloatFromInt", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Int as a float.";
    }
    Inputs = { int Int = 0; }
    Body = { return float(Int); }
}
