DynamicInput(Name="DynamicInputs/Math/Abs_Float", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Float without its sign.";
    }
    Inputs = { float Float = 0; }
    Body = { return abs(Float); }
}
