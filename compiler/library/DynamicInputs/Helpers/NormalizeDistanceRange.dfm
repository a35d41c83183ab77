DynamicInput(Name="DynamicInputs/Helpers/NormalizeDistanceRange", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "The distance between two positions as a share of Distance (cm), at most 1. The inputs are dfx's own.";
        Uses = ["/Niagara/Common/Falloff"];
    }
    Inputs = {
        Position StartPosition = Engine.Emitter.SimulationPosition;
        Position EndPosition = Particles.Position;
        float Distance = 100;
        bool Invert = false [Description = "Gives 1 less that share"];
    }
    Body = { return Falloff(EndPosition - StartPosition, Distance, Invert); }
}
