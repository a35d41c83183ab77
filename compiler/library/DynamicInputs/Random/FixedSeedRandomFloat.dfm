DynamicInput(Name="DynamicInputs/Random/FixedSeedRandomFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Uniform between Minimum and Maximum, decided by Seed alone: the same in every call, emitter and run. Outside the particle stacks, give Seed a value. This behaviour is dfx's own.";
    }
    Inputs = {
        float Minimum = 0;
        float Maximum = 1;
        int Seed = Particles.UniqueID;
    }
    Body = {
        // Each round of a multiplication and a shift spreads every bit of the seed further.
        int Stir(int x) { return (x ^ ((x >> 16) & 0xffff)) * 0x45d9f3b; }

        int bits = (Stir(Stir(Stir(Seed + 1))) >> 8) & 0xffffff;
        return lerp(Minimum, Maximum, bits / 16777216.0);
    }
}
