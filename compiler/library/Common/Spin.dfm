Library(Name="Common/Spin", Root="Plugin.Niagara") {
    Settings = {
        Description = "Turns a mesh by rotation vectors: each is an axis whose length is the angle in radians.";
        Uses = ["/Niagara/Common/Vectors", "/Niagara/Common/Rotations"];
    }
    Body = {
        float4 Turn(float3 v) { return AxisAngle(v * InverseLength(v), length(v)); }

        // Rounding would otherwise change a quaternion's length a little in every tick.
        float4 Renormalized(float4 q) { return q * rsqrt(max(dot(q, q), 1e-16)); }
    }
}
