Module(Name="Modules/Spawn/Velocity/PointForce", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Force += ForceStrength away from the origin, or in a random direction for a particle that lies on it. The linear falloff and the defaults are dfx's own.";
        Uses = ["/Niagara/Common/Directions", "/Niagara/Common/Falloff"];
        Requires = ["SolveForcesAndVelocity"];
    }
    Inputs = {
        float ForceStrength = 100;
        Position ForceOrigin = Engine.Emitter.SimulationPosition;
        float ForceFalloffDistance = 0 [Description = "In centimetres; 0 for no falloff"];
        bool InvertFalloff = true [Description = "Full strength at the origin and none at the distance; false is the reverse"];
    }
    Body = {
        float3 away = Particles.Position - ForceOrigin;
        float strength = ForceStrength;
        if (ForceFalloffDistance > 0.0) strength *= Falloff(away, ForceFalloffDistance, InvertFalloff);
        Transient.PhysicsForce += UnitOrRandom(away) * strength;
    }
}
