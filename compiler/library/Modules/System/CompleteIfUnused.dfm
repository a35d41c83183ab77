Module(Name="Modules/System/CompleteIfUnused", Root="Plugin.Niagara") {
    Settings = {
        Usage = SystemUpdate;
        Description = "Ends the system at once when the host has not drawn it for UnusedTime seconds; call it after SystemState. This behaviour is dfx's own.";
    }
    Inputs = {
        float UnusedTime = 5;
        float TimeSinceRendered = Engine.Owner.TimeSinceRendered;
    }
    Body = { if (TimeSinceRendered > UnusedTime) System.ExecutionState = ExecutionState.Complete; }
}
