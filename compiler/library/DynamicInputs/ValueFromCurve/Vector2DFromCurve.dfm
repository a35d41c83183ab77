DynamicInput(Name="DynamicInputs/ValueFromCurve/Vector2DFromCurve", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector2;
        Description = "Vector2Curve at CurveIndex, times ScaleCurve. A curve literal fills every channel; JSON gives each its own keys.";
    }
    Inputs = {
        DI<Vector2DCurve> Vector2Curve = curve { 0 -> 1; };
        float CurveIndex = Particles.NormalizedAge;
        Vector2 ScaleCurve = (1, 1);
    }
    Body = {
        float2 value;
        Vector2Curve.SampleCurve(CurveIndex, value);
        return value * ScaleCurve;
    }
}
