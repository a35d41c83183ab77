Module(Name="Modules/Beams/BeamWidth", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Sets the particle's RibbonWidth, in centimetres. The default is dfx's own.";
    }
    Inputs = { float BeamWidth = 10; }
    Body = { Particles.RibbonWidth = BeamWidth; }
}
