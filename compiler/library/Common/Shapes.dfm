Library(Name="Common/Shapes", Root="Plugin.Niagara") {
    Settings = {
        Description = "Random points in solids, for the location modules.";
        Uses = ["/Niagara/Common/Spaces", "/Niagara/Common/Directions"];
    }
    Enum Distribution = { Random; Direct; Uniform; }
    Enum Expansion = { Inside; Centered; Outside; }
    Body = {
        // A share of the radius that fills a ball evenly, leaving out the innermost `hollow` of its volume.
        float BallRadius(float hollow) { return pow(lerp(hollow, 1.0, rand()), 1.0 / 3.0); }

        // Point `index` of `count` on a golden-angle spiral, which covers the unit sphere evenly.
        float3 OnSpiral(int index, int count) {
            int n = max(count, 1);
            int i = index % n;
            return OnSphere(1.0 - (2 * i + 1) * (1.0 / n), frac(i * 0.381966));
        }

        // A random distance outward from a surface, within a band.
        float AcrossBand(float thickness, Expansion mode) {
            return thickness * (rand() - (mode == Inside ? 1.0 : mode == Centered ? 0.5 : 0.0));
        }

        // The outward normal of a face of a box, picked in proportion to its area.
        float3 RandomFace(float3 size) {
            float3 area = abs(size.yzx * size.zxy);
            float pick = rand(area.x + area.y + area.z);
            float3 axis = pick < area.x ? float3(1, 0, 0) : pick < area.x + area.y ? float3(0, 1, 0) : float3(0, 0, 1);
            return rand() < 0.5 ? axis : -axis;
        }

        // A random point of a centred box: on the face with this normal, or anywhere inside if the normal is zero.
        float3 InBox(float3 size, float3 face) {
            return size * ((rand(float3(1, 1, 1)) - 0.5) * (1.0 - abs(face)) + 0.5 * face);
        }

        void Place(float3 position, bool masked, int group) {
            if (!masked || Emitter.SpawnGroup == group) Particles.Position = position;
        }
    }
}
