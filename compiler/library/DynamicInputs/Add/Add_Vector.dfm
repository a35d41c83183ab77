DynamicInput(Name="DynamicInputs/Add/Add_Vector", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "A + B.";
    }
    Inputs = { Vector A; Vector B; }
    Body = { return A + B; }
}
