DynamicInput(Name="DynamicInputs/TypeConversions/MakeVectorFromLinearColorRGB", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "Color without its alpha.";
    }
    Inputs = { Color Color = (1, 1, 1, 1); }
    Body = { return Color.rgb; }
}
