DynamicInput(Name="DynamicInputs/TypeConversions/MakeCustomFloatFromBool", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "TrueFloat if Bool is true, else FalseFloat.";
    }
    Inputs = {
        bool Bool = false;
        float TrueFloat = 1;
        float FalseFloat = 0;
    }
    Body = { return Bool ? TrueFloat : FalseFloat; }
}
