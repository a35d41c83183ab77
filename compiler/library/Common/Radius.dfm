Library(Name="Common/Radius", Root="Plugin.Niagara") {
    Settings = { Description = "The radius of the ball that stands for a particle."; }
    Enum RadiusSource = { Sprite; Mesh; Custom; }
    Enum RadiusMethod = { Bounds; MinimumAxis; MaximumAxis; }
    Body = {
        float RadiusOfBox(float3 size, RadiusMethod method) {
            float3 s = abs(size);
            return 0.5 * (method == Bounds ? length(s) : method == MinimumAxis ? min(s.x, min(s.y, s.z)) :
                max(s.x, max(s.y, s.z)));
        }

        float RadiusOfParticle(RadiusSource source, RadiusMethod method, float3 meshSize, float custom) {
            float radius = custom;
            if (source == Mesh) radius = RadiusOfBox(meshSize * Particles.Scale, method);
            // A sprite has no depth, which must not count as its shortest axis.
            if (source == Sprite)
                radius = RadiusOfBox(float3(Particles.SpriteSize, method == Bounds ? 0.0 : Particles.SpriteSize.x),
                    method);
            return radius;
        }
    }
}
