Module(Name="Modules/Spin") {
    Settings = { Usage = ParticleUpdate; Description = "Loops for ever if it is stuck."; }
    Inputs = { bool Stuck = false; }
    Body = { while (Stuck) Particles.SpriteRotation += 1.0; }
}
