Library(Name="Common/Ribbons", Root="Plugin.Niagara") {
    Settings = { Description = "The width of ribbons and beams."; }
    Body = {
        // RibbonWidth = its initial value * the factors of all calls so far in this tick.
        void ScaleWidth(float factor) {
            bool Transient.RibbonWidthIsScaled [Optional];
            float Transient.RibbonWidthScaleFactor [Optional];
            Transient.RibbonWidthScaleFactor = factor * (Transient.RibbonWidthIsScaled ? Transient.RibbonWidthScaleFactor : 1.0);
            Transient.RibbonWidthIsScaled = true;
            Particles.RibbonWidth = Particles.Initial.RibbonWidth * Transient.RibbonWidthScaleFactor;
        }
    }
}
