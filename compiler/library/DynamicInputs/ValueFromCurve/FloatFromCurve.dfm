DynamicInput(Name="DynamicInputs/ValueFromCurve/FloatFromCurve", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "FloatCurve at CurveIndex, times ScaleCurve. Outside the particle stacks, give CurveIndex a value such as Emitter.NormalizedLoopAge.";
    }
    Inputs = {
        DI<Curve> FloatCurve = curve { 0 -> 1; };
        float CurveIndex = Particles.NormalizedAge;
        float ScaleCurve = 1;
    }
    Body = {
        float value;
        FloatCurve.SampleCurve(CurveIndex, value);
        return value * ScaleCurve;
    }
}
