DynamicInput(Name="DynamicInputs/TypeConversions/MakeVector4", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector4;
        Description = "(X, Y, Z, W).";
    }
    Inputs = { float X = 0; float Y = 0; float Z = 0; float W = 0; }
    Body = { return float4(X, Y, Z, W); }
}
