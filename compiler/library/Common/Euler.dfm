Library(Name="Common/Euler", Root="Plugin.Niagara") {
    Settings = {
        Description = "Rotations given as three angles.";
        Uses = ["/Niagara/Common/Rotations"];
    }
    Body = {
        // Radians about X, then Y, then Z.
        float4 AboutAxes(float3 angles) {
            return Compose(Compose(AxisAngle(float3(1, 0, 0), angles.x), AxisAngle(float3(0, 1, 0), angles.y)),
                           AxisAngle(float3(0, 0, 1), angles.z));
        }
    }
}
