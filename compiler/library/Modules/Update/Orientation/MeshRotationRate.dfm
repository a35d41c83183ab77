Module(Name="Modules/Update/Orientation/MeshRotationRate", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Turns MeshOrientation about the mesh's own X, Y and Z axes at Roll, Pitch and Yaw times RotationRate turns per second. This behaviour is dfx's own.";
        Uses = ["/Niagara/Common/Spin"];
        Deprecated = "use V3/UpdateMeshOrientation";
    }
    Inputs = {
        float RotationRate = 1;
        float Roll = 0;
        float Pitch = 0;
        float Yaw = 1;
    }
    Body = {
        float3 spin = float3(Roll, Pitch, Yaw) * (RotationRate * TWO_PI * Engine.DeltaTime);
        Particles.MeshOrientation = Renormalized(Compose(Turn(spin), Particles.MeshOrientation));
    }
}
