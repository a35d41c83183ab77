DynamicInput(Name="DynamicInputs/UniformRange/UniformRangedLinearColor", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Color;
        Description = "A colour on the line from Minimum to Maximum, with one draw for all channels. It is drawn anew each time, unless EvaluationType says otherwise; that is dfx's own.";
        Uses = ["/Niagara/Common/Random"];
    }
    Inputs = {
        Color Minimum = (0, 0, 0, 1);
        Color Maximum = (1, 1, 1, 1);
        Evaluation EvaluationType = EveryFrame;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return lerp(Minimum, Maximum, Draw(EvaluationType)); }
}
