Module(Name="Modules/Emitter/EmitterLifeCycle", Root="Plugin.Niagara") {
    Settings = {
        Usage = EmitterUpdate;
        Description = "Gives the emitter a loop clock of its own, in seconds, as EmitterState does with LifeCycleMode = Self. The inputs are dfx's own.";
        Uses = ["/Niagara/Common/Clock"];
        Deprecated = "use EmitterState";
    }
    Inputs = {
        float NextLoopDuration = 5;
        float NextLoopDelay = 0;
        int MaxLoopCount = 0 [Description = "0 loops for ever"];
        bool DurationRecalcEachLoop = false;
        bool DelayFirstLoopOnly = false;
        bool AutoComplete = true [Description = "The emitter ends after its last particle"];
        bool CompleteOnInactive = false [Description = "The particles vanish when the loops are over"];
    }
    Body = {
        bool over = AdvanceClock(NextLoopDuration, DurationRecalcEachLoop, MaxLoopCount, NextLoopDelay, DelayFirstLoopOnly);
        AdvanceState(over, System.ExecutionState, CompleteOnInactive, AutoComplete && Engine.Emitter.NumParticles == 0);
    }
}
