Library(Name="Common/Draws", Root="Plugin.Niagara") {
    Settings = {
        Description = "Random vectors and whole numbers, held or redrawn as Draw is.";
        Uses = ["/Niagara/Common/Random"];
    }
    Body = {
        float2 Draw2(Evaluation evaluation) { return float2(Draw(evaluation), Draw(evaluation)); }
        float3 Draw3(Evaluation evaluation) { return float3(Draw2(evaluation), Draw(evaluation)); }
        float4 Draw4(Evaluation evaluation) { return float4(Draw2(evaluation), Draw2(evaluation)); }

        // Both ends are included, in either order. `share` is in [0, 1).
        int WholeBetween(int a, int b, float share) { return min(min(a, b) + int(share * (abs(b - a) + 1.0)), max(a, b)); }
    }
}
