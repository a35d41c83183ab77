Module(Name="Modules/System/SystemState", Root="Plugin.Niagara") {
    Settings = {
        Usage = SystemUpdate;
        Description = "Runs the system's loop clock, in seconds, and ends the system after its last loop. A system with no SystemUpdate block calls it implicitly.";
        Uses = ["/Niagara/Common/Clock"];
    }
    Enum Response = { Complete; Kill; }
    Inputs = {
        Response InactiveResponse = Complete [Description = "Whether living particles run out their lives or vanish"];
        Looping LoopBehavior = Infinite;
        When (LoopBehavior == Multiple) { int LoopCount = 1; }
        float LoopDuration = 5 [Description = "At least 1/60"];
        When (LoopBehavior != Once) { bool RecalculateDurationEachLoop = false; }
        bool UseLoopDelay = false;
        When (UseLoopDelay) {
            float LoopDelay = 0;
            bool DelayFirstLoopOnly = false;
        }
    }
    Body = {
        bool over = AdvanceClock(LoopDuration, RecalculateDurationEachLoop, LoopLimit(LoopBehavior, LoopCount),
                                 UseLoopDelay ? LoopDelay : 0.0, DelayFirstLoopOnly);
        AdvanceState(over, Engine.Owner.ExecutionState, InactiveResponse == Kill, Engine.System.NumParticles == 0);
    }
}
