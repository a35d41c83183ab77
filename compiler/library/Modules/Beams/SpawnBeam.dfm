Module(Name="Modules/Beams/SpawnBeam", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Spreads a burst evenly along the emitter's beam, as a ribbon of its own: sets Position, RibbonID, and RibbonLinkOrder from 0 at the start to 1 at the end. This behaviour is dfx's own.";
        Uses = ["/Niagara/Common/Beams"];
        Requires = ["BeamEmitterSetup"];
    }
    Body = {
        Particles.RibbonLinkOrder = float(ExecIndex()) / max(Engine.ExecutionCount - 1, 1);
        Particles.RibbonID.Index = Particles.UniqueID - ExecIndex();
        Particles.Position = OnBeam(Particles.RibbonLinkOrder);
    }
}
