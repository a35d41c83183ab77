DynamicInput(Name="DynamicInputs/Math/OneMinusFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "1 - Float.";
    }
    Inputs = { float Float = 0; }
    Body = { return 1.0 - Float; }
}
