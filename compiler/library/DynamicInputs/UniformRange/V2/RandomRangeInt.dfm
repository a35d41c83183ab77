DynamicInput(Name="DynamicInputs/UniformRange/V2/RandomRangeInt", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = int;
        Description = "A whole number from Minimum to Maximum, both included, each as likely. The defaults, and SpawnOnly as in RandomRangeFloat, are dfx's own.";
        Uses = ["/Niagara/Common/Draws"];
    }
    Inputs = {
        int Minimum = 0;
        int Maximum = 1;
        Evaluation EvaluationType = SpawnOnly;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return WholeBetween(Minimum, Maximum, Draw(EvaluationType)); }
}
