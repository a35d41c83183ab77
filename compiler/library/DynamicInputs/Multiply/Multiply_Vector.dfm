DynamicInput(Name="DynamicInputs/Multiply/Multiply_Vector", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "A * B on each axis.";
    }
    Inputs = { Vector A = (1, 1, 1); Vector B = (1, 1, 1); }
    Body = { return A * B; }
}
