Module(Name="Modules/Beams/UpdateBeam", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Puts the particle back on the emitter's beam at its RibbonLinkOrder, so that the beam follows its ends. This behaviour is dfx's own.";
        Uses = ["/Niagara/Common/Beams"];
        Requires = ["BeamEmitterSetup", "SpawnBeam"];
    }
    Body = { Particles.Position = OnBeam(Particles.RibbonLinkOrder); }
}
