DynamicInput(Name="DynamicInputs/UniformRange/V2/RandomRangeVector2D", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector2;
        Description = "Uniform between Minimum and Maximum, with one draw for each component. The defaults, and SpawnOnly as in RandomRangeFloat, are dfx's own.";
        Uses = ["/Niagara/Common/Draws"];
    }
    Inputs = {
        Vector2 Minimum = (0, 0);
        Vector2 Maximum = (1, 1);
        Evaluation EvaluationType = SpawnOnly;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return lerp(Minimum, Maximum, Draw2(EvaluationType)); }
}
