Library(Name="Common/RoundShapes", Root="Plugin.Niagara") {
    Settings = {
        Description = "Random points in solids of revolution about Z, and in cones.";
        Uses = ["/Niagara/Common/Shapes"];
    }
    Body = {
        // `below` is the share of the height that lies under the origin.
        float3 InCylinder(float radius, float height, float below) {
            return float3(OnSphere(0.0, rand()).xy * (sqrt(rand()) * radius), (rand() - below) * height);
        }

        float3 InTorus(float largeRadius, float handleRadius) {
            float2 section = OnSphere(0.0, rand()).xy * (sqrt(rand()) * handleRadius);
            // The outer half of the tube holds more, so some points are mirrored into it.
            if (rand(largeRadius) < -section.x) section.x = -section.x;
            return float3(OnSphere(0.0, rand()).xy * (largeRadius + section.x), section.y);
        }

        // The cone has its apex at the origin and a round cap. The angle is the whole apex angle, in degrees.
        float3 InSolidCone(float3 axis, float angle, float reach) {
            return InCone(axis, 0.0, radians(angle), rand()) * (BallRadius(0.0) * reach);
        }
    }
}
