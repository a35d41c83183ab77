Module(Name="Modules/Ribbons/RibbonWidth", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Sets the particle's RibbonWidth, in centimetres. The default is dfx's own.";
    }
    Inputs = { float RibbonWidth = 10; }
    Body = { Particles.RibbonWidth = RibbonWidth; }
}
