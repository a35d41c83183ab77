Module(Name="Modules/Update/Lifetime/KillParticles", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Kills the particle if KillParticles is true.";
    }
    Inputs = { bool KillParticles = false; }
    Body = { if (KillParticles) DataInstance.Alive = false; }
}
