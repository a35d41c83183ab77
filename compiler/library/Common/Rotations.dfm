Library(Name="Common/Rotations", Root="Plugin.Niagara") {
    Settings = { Description = "Quaternions, as (x, y, z, w)."; }
    Body = {
        // The axis is a unit vector and the angle is in radians.
        float4 AxisAngle(float3 axis, float angle) { return float4(axis * sin(angle * 0.5), cos(angle * 0.5)); }

        // Turns by `first` and then by `second`.
        float4 Compose(float4 first, float4 second) {
            return float4(second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz),
                          second.w * first.w - dot(second.xyz, first.xyz));
        }

        float3 Rotate(float3 v, float4 q) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
    }
}
