Library(Name="Common/Segments", Root="Plugin.Niagara") {
    Settings = { Description = "The geometry of line segments."; }
    Body = {
        // From `p` to the nearest point of the segment that runs from `start` by `along`.
        float3 ToSegment(float3 p, float3 start, float3 along) {
            return start + along * saturate(dot(p - start, along) / max(dot(along, along), 1e-16)) - p;
        }
    }
}
