Library(Name="Common/Ranges", Root="Plugin.Niagara") {
    Settings = { Description = "Places a number within a range."; }
    Body = {
        // 0 at `from` and 1 at `to`. An empty range is a step.
        float ShareOfRange(float x, float from, float to) { return from == to ? step(from, x) : (x - from) / (to - from); }
    }
}
