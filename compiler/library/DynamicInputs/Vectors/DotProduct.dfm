DynamicInput(Name="DynamicInputs/Vectors/DotProduct", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "dot(VectorA, VectorB).";
    }
    Inputs = { Vector VectorA; Vector VectorB; }
    Body = { return dot(VectorA, VectorB); }
}
