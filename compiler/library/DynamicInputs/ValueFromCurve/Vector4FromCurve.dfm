DynamicInput(Name="DynamicInputs/ValueFromCurve/Vector4FromCurve", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector4;
        Description = "Vector4Curve at CurveIndex, times ScaleCurve. A curve literal fills every channel; JSON gives each its own keys.";
    }
    Inputs = {
        DI<Vector4Curve> Vector4Curve = curve { 0 -> 1; };
        float CurveIndex = Particles.NormalizedAge;
        Vector4 ScaleCurve = (1, 1, 1, 1);
    }
    Body = {
        float4 value;
        Vector4Curve.SampleCurve(CurveIndex, value);
        return value * ScaleCurve;
    }
}
