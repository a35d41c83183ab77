DynamicInput(Name="DynamicInputs/Arrays/SelectIntFromArray", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = int;
        Description = "An element of an array: a random one, the one at an index, which is clamped, or a blend of neighbours, rounded. InterpolationPosition and SpawnOnly are dfx's own.";
        Uses = ["/Niagara/Common/Arrays"];
    }
    Inputs = {
        DI<ArrayInt32> IntSelectionArray;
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
        IntSelectionArray.Length(count);
        Choose(ArraySamplingMode, EvaluationType, count, DirectArrayIndex, InterpolationPosition, index, blend);
        int value, next;
        IntSelectionArray.Get(index, value);
        if (ArraySamplingMode == Interpolate) {
            IntSelectionArray.Get(min(index + 1, count - 1), next);
            value = int(round(lerp(value, next, blend)));
        }
        return value;
    }
}
