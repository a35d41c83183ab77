DynamicInput(Name="DynamicInputs/Arrays/SelectLinearColorFromArray", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Color;
        Description = "An element of an array: a random one, the one at an index, which is clamped, or a blend of neighbours. InterpolationPosition and SpawnOnly are dfx's own.";
        Uses = ["/Niagara/Common/Arrays"];
    }
    Inputs = {
        DI<ArrayColor> ColorSelectionArray;
        Sampling ArraySamplingMode = Random;
        When (ArraySamplingMode == Random) { Evaluation EvaluationType = SpawnOnly; }
        When (ArraySamplingMode == DirectSet) { int DirectArrayIndex = 0; }
        When (ArraySamplingMode == Interpolate) {
            float InterpolationPosition = 0 [Description = "From 0 at the first element to 1 at the last"];
        }
    }
    Body = {
        int count, index;
        float blend;
        ColorSelectionArray.Length(count);
        Choose(ArraySamplingMode, EvaluationType, count, DirectArrayIndex, InterpolationPosition, index, blend);
        float4 value, next;
        ColorSelectionArray.Get(index, value);
        if (ArraySamplingMode == Interpolate) {
            ColorSelectionArray.Get(min(index + 1, count - 1), next);
            value = lerp(value, next, blend);
        }
        return value;
    }
}
