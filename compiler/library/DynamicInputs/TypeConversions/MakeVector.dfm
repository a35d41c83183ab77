DynamicInput(Name="DynamicInputs/TypeConversions/MakeVector", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "(X, Y, Z).";
    }
    Inputs = { float X = 0; float Y = 0; float Z = 0; }
    Body = { return float3(X, Y, Z); }
}
