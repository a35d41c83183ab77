DynamicInput(Name="DynamicInputs/Execution/ReturnParticleID_AsFloat", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Output = float;
        Description = "Particles.UniqueID, which counts the emitter's births, as a float. Taking that ID is dfx's own.";
    }
    Body = { return float(Particles.UniqueID); }
}
