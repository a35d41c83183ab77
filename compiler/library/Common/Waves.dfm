Library(Name="Common/Waves", Root="Plugin.Niagara") {
    Settings = { Description = "The phase of periodic dynamic inputs."; }
    Body = {
        // In [0, 1), so that a wave stays accurate however late it is. A period of zero stands still.
        float PhaseOf(float x, float period) { return period == 0.0 ? 0.0 : frac(x / period); }
    }
}
