Library(Name="Common/Random", Root="Plugin.Niagara") {
    Settings = { Description = "The switches of random values. Every draw in dfx follows from the seed, whatever its Randomness."; }
    Enum Randomness = { SimulationDefaults; Deterministic [Alias = "Determinisitic"]; NonDeterministic; }
    Enum Evaluation = { SpawnOnly; EveryFrame; }
    Body = {
        // Uniform in [0, 1). SpawnOnly holds the draw for a particle's life, or for one loop of an emitter or system.
        float Draw(Evaluation evaluation) {
            float value;
            if (evaluation == EveryFrame) value = rand();
            else if (PARTICLE_STACK) value = rand_fixed();
            else if (EMITTER_STACK) value = rand_fixed(Emitter.LoopCount);
            else value = rand_fixed(System.LoopCount);
            return value;
        }
    }
}
