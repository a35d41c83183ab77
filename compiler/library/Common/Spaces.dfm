Library(Name="Common/Spaces", Root="Plugin.Niagara") {
    Settings = { Description = "Carries directions and offsets into the space in which the emitter simulates."; }
    Enum Space = { Simulation; World; Local; }
    Body = {
        // Turns a direction with the owner. Its length is kept.
        float3 ToSimulation(float3 v, Space space) {
            float3 x = Engine.Owner.SystemXAxis;
            float3 y = Engine.Owner.SystemYAxis;
            float3 z = Engine.Owner.SystemZAxis;
            if (space == World) v = Engine.Emitter.LocalSpace ? float3(dot(v, x), dot(v, y), dot(v, z)) : v;
            if (space == Local) v = Engine.Emitter.LocalSpace ? v : v.x * x + v.y * y + v.z * z;
            return v;
        }

        // As ToSimulation, but a local offset also grows with the owner.
        float3 OffsetToSimulation(float3 v, Space space) {
            if (space == Local) v *= Engine.Emitter.LocalSpace ? float3(1, 1, 1) : Engine.Owner.Scale;
            return ToSimulation(v, space);
        }
    }
}
