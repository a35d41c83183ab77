Library(Name="Common/Speed", Root="Plugin.Niagara") {
    Settings = { Description = "How the Scale...BySpeed modules weigh a speed."; }
    Body = {
        // From 0 at rest to 1 at the threshold, or what the curve gives for that.
        float SpeedShare(float3 velocity, float threshold, bool shaped, Curve shape) {
            float share = saturate(length(velocity) * rcp(max(threshold, 1e-8)));
            if (shaped) shape.SampleCurve(share, share);
            return share;
        }
    }
}
