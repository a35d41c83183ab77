DynamicInput(Name="DynamicInputs/Vectors/CrossProduct", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "cross(VectorA, VectorB).";
    }
    Inputs = { Vector VectorA; Vector VectorB; }
    Body = { return cross(VectorA, VectorB); }
}
