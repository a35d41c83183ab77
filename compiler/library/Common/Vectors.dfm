Library(Name="Common/Vectors", Root="Plugin.Niagara") {
    Settings = { Description = "Vector arithmetic that is safe at zero length."; }
    Body = {
        // Finite for every vector, so that v * InverseLength(v) is a unit vector or zero.
        float InverseLength(float3 v) { return rsqrt(max(dot(v, v), 1e-16)); }

        float3 UnitOr(float3 v, float3 fallback) { return dot(v, v) > 1e-16 ? v * InverseLength(v) : fallback; }

        float3 LimitLength(float3 v, float limit) { return v * min(max(limit, 0.0) * InverseLength(v), 1.0); }
    }
}
