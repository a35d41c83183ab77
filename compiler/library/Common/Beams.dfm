Library(Name="Common/Beams", Root="Plugin.Niagara") {
    Settings = { Description = "The curve that BeamEmitterSetup describes."; }
    Body = {
        // A Hermite curve, from the start at 0 to the end at 1.
        float3 OnBeam(float t) {
            Position Emitter.BeamStart [Optional];
            Position Emitter.BeamEnd [Optional];
            Vector Emitter.BeamStartTangent [Optional];
            Vector Emitter.BeamEndTangent [Optional];
            float s = 1.0 - t;
            return lerp(Emitter.BeamStart, Emitter.BeamEnd, t * t * (3.0 - 2.0 * t)) +
                (Emitter.BeamStartTangent * s - Emitter.BeamEndTangent * t) * (s * t);
        }
    }
}
