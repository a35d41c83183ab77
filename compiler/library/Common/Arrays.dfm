Library(Name="Common/Arrays", Root="Plugin.Niagara") {
    Settings = {
        Description = "Chooses the elements that the Select dynamic inputs read.";
        Uses = ["/Niagara/Common/Random"];
    }
    Enum Sampling = { Random; DirectSet; Interpolate; }
    Body = {
        // The result is lerp(element `index`, the next one, `blend`). All indices stay inside the array.
        void Choose(Sampling mode, Evaluation evaluation, int count, int direct, float share, out int index, out float blend) {
            int last = max(count - 1, 0);
            blend = 0.0;
            if (mode == Random) index = min(int(Draw(evaluation) * count), last);
            if (mode == DirectSet) index = clamp(direct, 0, last);
            if (mode == Interpolate) {
                float place = saturate(share) * last;
                index = min(int(place), max(last - 1, 0));
                blend = place - index;
            }
        }
    }
}
