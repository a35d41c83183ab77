DynamicInput(Name="DynamicInputs/Multiply/Multiply_VectorByFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "Vector * Float.";
    }
    Inputs = { Vector Vector = (1, 1, 1); float Float = 1; }
    Body = { return Vector * Float; }
}
