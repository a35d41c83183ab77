Module(Name="Modules/Ribbons/ScaleRibbonWidth", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "RibbonWidth = its initial value * the factors of all calls so far in this tick, so that scaling never compounds over time. This behaviour is dfx's own.";
        Uses = ["/Niagara/Common/Ribbons"];
    }
    Inputs = { float ScaleRibbonWidth = 1; }
    Body = { ScaleWidth(ScaleRibbonWidth); }
}
