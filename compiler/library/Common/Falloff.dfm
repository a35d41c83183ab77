Library(Name="Common/Falloff", Root="Plugin.Niagara") {
    Settings = { Description = "How the push of a point weakens with distance."; }
    Body = {
        // From 0 at the point to 1 at the radius or, inverted, from 1 to 0.
        float Falloff(float3 offset, float radius, bool inverted) {
            float reach = min(length(offset) * rcp(max(radius, 1e-8)), 1.0);
            return inverted ? 1.0 - reach : reach;
        }

        // The usual exponents cost a fraction of pow.
        float Shaped(float falloff, float exponent) {
            if (exponent == 0.5) falloff = sqrt(falloff);
            else if (exponent == 2.0) falloff *= falloff;
            else if (exponent != 1.0) falloff = pow(falloff, exponent);
            return falloff;
        }
    }
}
