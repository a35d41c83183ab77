Module(Name="Modules/Solvers/ApplyInitialForces", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "In the spawn stack, after force modules: Velocity += Force / Mass * ForceWarmUpTime (s). Clears the force. This behaviour is dfx's own.";
    }
    Inputs = { float ForceWarmUpTime = 1; }
    Body = {
        Particles.Velocity += Transient.PhysicsForce * (ForceWarmUpTime / max(Particles.Mass, 1e-6));
        Transient.PhysicsForce = 0.0;
    }
}
