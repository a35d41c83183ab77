DynamicInput(Name="DynamicInputs/UniformRange/UniformRangedInt", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = int;
        Description = "A whole number from Minimum to Maximum, both included, each as likely. It is drawn anew each time, unless EvaluationType says otherwise; that is dfx's own.";
        Uses = ["/Niagara/Common/Draws"];
    }
    Inputs = {
        int Minimum = 0;
        int Maximum = 1;
        Evaluation EvaluationType = EveryFrame;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return WholeBetween(Minimum, Maximum, Draw(EvaluationType)); }
}
