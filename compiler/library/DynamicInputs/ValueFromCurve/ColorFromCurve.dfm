DynamicInput(Name="DynamicInputs/ValueFromCurve/ColorFromCurve", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Color;
        Description = "ColorCurve at CurveIndex, times ScaleCurve. A curve literal fills every channel; JSON gives each its own keys.";
    }
    Inputs = {
        DI<ColorCurve> ColorCurve = curve { 0 -> 1; };
        float CurveIndex = Particles.NormalizedAge;
        Vector4 ScaleCurve = (1, 1, 1, 1);
    }
    Body = {
        float4 value;
        ColorCurve.SampleColorCurve(CurveIndex, value);
        return value * ScaleCurve;
    }
}
