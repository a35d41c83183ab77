Library(Name="Common/Axes", Root="Plugin.Niagara") {
    Settings = {
        Description = "Scales a vector along the axes of a space.";
        Uses = ["/Niagara/Common/Spaces"];
    }
    Body = {
        float3 ScaleAlong(float3 v, float3 scale, Space space) {
            float3 x = ToSimulation(float3(1, 0, 0), space);
            float3 y = ToSimulation(float3(0, 1, 0), space);
            float3 z = ToSimulation(float3(0, 0, 1), space);
            return space == Simulation ? v * scale : ToSimulation(float3(dot(v, x), dot(v, y), dot(v, z)) * scale, space);
        }
    }
}
