DynamicInput(Name="DynamicInputs/UniformRange/UniformRangedVector", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "Uniform between Minimum and Maximum, with one draw for each component. It is drawn anew each time, unless EvaluationType says otherwise; that is dfx's own.";
        Uses = ["/Niagara/Common/Draws"];
    }
    Inputs = {
        Vector Minimum = (0, 0, 0);
        Vector Maximum = (1, 1, 1);
        Evaluation EvaluationType = EveryFrame;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return lerp(Minimum, Maximum, Draw3(EvaluationType)); }
}
