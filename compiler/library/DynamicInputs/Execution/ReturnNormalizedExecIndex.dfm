DynamicInput(Name="DynamicInputs/Execution/ReturnNormalizedExecIndex", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Output = float;
        Description = "The particle's index i among the n of this run of the stack, as i / (n - 1) or i / n, times NormalizedIndexScale.";
    }
    Inputs = {
        bool NormalizedIndexIncludesOne = true;
        float NormalizedIndexScale = 1;
    }
    Body = {
        int steps = Engine.ExecutionCount - (NormalizedIndexIncludesOne ? 1 : 0);
        return ExecIndex() * NormalizedIndexScale / max(steps, 1);
    }
}
