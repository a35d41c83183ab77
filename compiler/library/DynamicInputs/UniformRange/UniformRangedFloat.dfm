DynamicInput(Name="DynamicInputs/UniformRange/UniformRangedFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Uniform between Minimum and Maximum. It is drawn anew each time, unless EvaluationType says otherwise; that is dfx's own.";
        Uses = ["/Niagara/Common/Random"];
    }
    Inputs = {
        float Minimum = 0;
        float Maximum = 1;
        Evaluation EvaluationType = EveryFrame;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return lerp(Minimum, Maximum, Draw(EvaluationType)); }
}
