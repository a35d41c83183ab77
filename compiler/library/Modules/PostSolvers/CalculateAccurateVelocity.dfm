Module(Name="Modules/PostSolvers/CalculateAccurateVelocity", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Velocity = (Position - Previous.Position) / dt, for particles that something other than the solver moves. This behaviour is dfx's own.";
    }
    Body = {
        if (Engine.DeltaTime > 0.0)
            Particles.Velocity = (Particles.Position - Particles.Previous.Position) * Engine.InverseDeltaTime;
    }
}
