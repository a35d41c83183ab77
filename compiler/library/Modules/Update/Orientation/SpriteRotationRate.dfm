Module(Name="Modules/Update/Orientation/SpriteRotationRate", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "SpriteRotation += RotationRate (degrees/s) * dt.";
    }
    Inputs = { float RotationRate = 1; }
    Body = { Particles.SpriteRotation += RotationRate * Engine.DeltaTime; }
}
