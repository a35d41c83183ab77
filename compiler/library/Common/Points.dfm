Library(Name="Common/Points", Root="Plugin.Niagara") {
    Settings = {
        Description = "Carries positions between the world and the space in which the emitter simulates.";
        Uses = ["/Niagara/Common/Spaces"];
    }
    Body = {
        float3 PointToSimulation(float3 p, Space space) {
            if (space == World && Engine.Emitter.LocalSpace) p = mul(float4(p, 1), Engine.Owner.SystemWorldToLocal).xyz;
            if (space == Local) p = Engine.Emitter.SimulationPosition + OffsetToSimulation(p, space);
            return p;
        }

        float3 PointToWorld(float3 p) {
            return Engine.Emitter.LocalSpace ? mul(float4(p, 1), Engine.Owner.SystemLocalToWorld).xyz : p;
        }
    }
}
