DynamicInput(Name="DynamicInputs/UniformRange/V2/RandomRangeFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Uniform between Minimum and Maximum. SpawnOnly holds one draw for a particle's life, or for a loop of an emitter or system; that is dfx's own.";
        Uses = ["/Niagara/Common/Random"];
    }
    Inputs = {
        float Minimum = 0;
        float Maximum = 1;
        Evaluation EvaluationType = SpawnOnly;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return lerp(Minimum, Maximum, Draw(EvaluationType)); }
}
