DynamicInput(Name="DynamicInputs/Execution/ReturnExecIndex", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Output = int;
        Description = "The particle's index in this run of the stack: in a spawn stack, within its burst.";
    }
    Body = { return ExecIndex(); }
}
