DynamicInput(Name="DynamicInputs/ValueFromCurve/VectorFromCurve", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "VectorCurve at CurveIndex, times ScaleCurve. A curve literal fills every channel; JSON gives each its own keys.";
    }
    Inputs = {
        DI<VectorCurve> VectorCurve = curve { 0 -> 1; };
        float CurveIndex = Particles.NormalizedAge;
        Vector ScaleCurve = (1, 1, 1);
    }
    Body = {
        float3 value;
        VectorCurve.SampleCurve(CurveIndex, value);
        return value * ScaleCurve;
    }
}
