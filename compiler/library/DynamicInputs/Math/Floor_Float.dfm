DynamicInput(Name="DynamicInputs/Math/Floor_Float", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "The greatest whole number that is not above Float.";
    }
    Inputs = { float Float = 0; }
    Body = { return floor(Float); }
}
