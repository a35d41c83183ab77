DynamicInput(Name="DynamicInputs/Helpers/SimulationPosition", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Position;
        Description = "The owner's position, or zero in a local-space emitter.";
    }
    Body = { return Engine.Emitter.SimulationPosition; }
}
