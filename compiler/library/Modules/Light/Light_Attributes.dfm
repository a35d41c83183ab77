Module(Name="Modules/Light/Light_Attributes", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Sets the attributes that a light renderer reads besides Position and Color. The inputs are dfx's own.";
    }
    Inputs = {
        float LightRadius = 100 [Description = "In centimetres"];
        float LightExponent = 10 [Description = "How fast the light fades towards its radius"];
        bool LightEnabled = true;
    }
    Body = {
        Particles.LightRadius = LightRadius;
        Particles.LightExponent = LightExponent;
        Particles.LightEnabled = LightEnabled;
    }
}
