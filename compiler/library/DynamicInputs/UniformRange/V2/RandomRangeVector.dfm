DynamicInput(Name="DynamicInputs/UniformRange/V2/RandomRangeVector", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "Uniform between Minimum and Maximum, with one draw for each component. The defaults, and SpawnOnly as in RandomRangeFloat, are dfx's own.";
        Uses = ["/Niagara/Common/Draws"];
    }
    Inputs = {
        Vector Minimum = (0, 0, 0);
        Vector Maximum = (1, 1, 1);
        Evaluation EvaluationType = SpawnOnly;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return lerp(Minimum, Maximum, Draw3(EvaluationType)); }
}
