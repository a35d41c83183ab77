DynamicInput(Name="DynamicInputs/Bool/InvertBool", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = bool;
        Description = "True if Boolean is false.";
    }
    Inputs = { bool Boolean = false; }
    Body = { return !Boolean; }
}
