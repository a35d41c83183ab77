Module(Name="Modules/Spawn/Initialization/InitializeRibbon", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Sets the attributes of a new point of a ribbon, in seconds and centimetres. The inputs are dfx's own.";
    }
    Inputs = {
        float Lifetime = 1;
        Position Position = Particles.Position;
        float Mass = 1;
        Color Color = (1, 1, 1, 1);
        float RibbonWidth = 10;
        float RibbonTwist = 0 [Description = "Degrees"];
    }
    Body = {
        Particles.Lifetime = Lifetime;
        Particles.Position = Position;
        Particles.Mass = Mass;
        Particles.Color = Color;
        Particles.RibbonWidth = RibbonWidth;
        Particles.RibbonTwist = RibbonTwist;
    }
}
