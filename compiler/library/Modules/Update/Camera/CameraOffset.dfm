Module(Name="Modules/Update/Camera/CameraOffset", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Sets CameraOffset, the centimetres by which the particle is drawn nearer to the camera.";
    }
    Inputs = { float CameraOffsetAmount = 0; }
    Body = { Particles.CameraOffset = CameraOffsetAmount; }
}
