DynamicInput(Name="DynamicInputs/Random/V2/RandomVector", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "A direction uniform over the sphere, of length VectorScale. SpawnOnly is as in RandomRangeFloat.";
        Uses = ["/Niagara/Common/Random", "/Niagara/Common/Directions"];
    }
    Inputs = {
        float VectorScale = 1;
        Evaluation EvaluationType = SpawnOnly;
        Randomness RandomnessMode [Ignored = "the emitter's Determinism setting decides for all its draws"];
    }
    Body = { return OnSphere(1.0 - 2.0 * Draw(EvaluationType), Draw(EvaluationType)) * VectorScale; }
}
