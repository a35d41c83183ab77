Library(Name="Common/Camera", Root="Plugin.Niagara") {
    Settings = {
        Description = "The viewer, whom only the host knows.";
        Uses = ["/Niagara/Common/Points"];
    }
    Body = {
        extern void Camera.GetPosition(out float3 position);

        // In simulation space.
        float3 ViewPoint(Camera viewer) {
            float3 position;
            viewer.GetPosition(position);
            return PointToSimulation(position, Space.World);
        }
    }
}
