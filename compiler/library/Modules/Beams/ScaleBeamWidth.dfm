Module(Name="Modules/Beams/ScaleBeamWidth", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "RibbonWidth = its initial value * the factors of all calls so far in this tick, so that scaling never compounds over time. This behaviour is dfx's own.";
        Uses = ["/Niagara/Common/Ribbons"];
    }
    Inputs = { float ScaleBeamWidth = 1; }
    Body = { ScaleWidth(ScaleBeamWidth); }
}
