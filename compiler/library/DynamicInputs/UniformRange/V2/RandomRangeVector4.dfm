DynamicInput(Name="DynamicInputs/UniformRange/V2/RandomRangeVector4", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector4;
        Description = "Uniform between Minimum and Maximum, with one draw for each component. The defaults, and SpawnOnly as in RandomRangeFloat, are dfx's own.";
        Uses = ["/Niagara/Common/Draws"];
    }
    Inputs = {
        Vector4 Minimum = (0, 0, 0, 0);
        Vector4 Maximum = (1, 1, 1, 1);
        Evaluation EvaluationType = SpawnOnly;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return lerp(Minimum, Maximum, Draw4(EvaluationType)); }
}
