Module(Name="Modules/Emitter/EmitterState", Root="Plugin.Niagara") {
    Settings = {
        Usage = EmitterUpdate;
        Description = "Gives the emitter the system's loop clock and state, or with LifeCycleMode = Self its own, in seconds. Culling, and the defaults of LoopBehavior and LoopDuration, are dfx's own.";
        Uses = ["/Niagara/Common/Clock"];
    }
    Enum Authority = { System; Self; }
    Enum Response = { Complete; Kill; Continue; }
    Enum DurationMode = { Fixed; Infinite; }
    Inputs = {
        Authority LifeCycleMode = System;
        When (LifeCycleMode == Self) {
            Response InactiveResponse = Complete [Description = "Complete ends after the last particle, Kill at once, Continue never"];
            Looping LoopBehavior = Infinite;
            When (LoopBehavior == Once) { DurationMode LoopDurationMode = Fixed; }
            When (LoopBehavior == Multiple) { int LoopCount = 1; }
            When (LoopDurationMode == Fixed) { float LoopDuration = 1 [Description = "At least 1/60"]; }
            When (LoopBehavior != Once) { bool RecalculateDurationEachLoop = false; }
            bool UseLoopDelay = false;
            When (UseLoopDelay) {
                float LoopDelay = 0;
                bool DelayFirstLoopOnly = false;
            }
        }
        Authority ScalabilityMode = System;
        When (ScalabilityMode == Self) {
            bool EnableDistanceCulling = false;
            When (EnableDistanceCulling) {
                float MinDistance = 0;
                float MaxDistance = 5000 [Description = "No births while Engine.Owner.LODDistance is outside these centimetres"];
            }
            bool EnableVisibilityCulling = false;
            When (EnableVisibilityCulling) {
                float VisibilityCullDelay = 1 [Description = "No births while Engine.Owner.TimeSinceRendered is above it"];
            }
            bool ScaleSpawnCount = false;
            float SpawnCountScale = 1 [Description = "With ScaleSpawnCount, multiplies rates and bursts"];
        }
    }
    Body = {
        if (LifeCycleMode == Self) {
            bool over = AdvanceClock(LoopDurationMode == Fixed ? LoopDuration : Endless, RecalculateDurationEachLoop,
                                     LoopLimit(LoopBehavior, LoopCount), UseLoopDelay ? LoopDelay : 0.0,
                                     DelayFirstLoopOnly);
            AdvanceState(over, System.ExecutionState, InactiveResponse == Kill,
                         InactiveResponse != Continue && Engine.Emitter.NumParticles == 0);
        } else {
            float System.Clock.Wait [Optional];
            float System.Clock.Idle [Optional];
            int System.Clock.LoopsBefore [Optional];
            // An emitter that starts late owes no bursts for the loops that it missed.
            int Emitter.Clock.LoopsBefore = max(Emitter.LoopCount, System.Clock.LoopsBefore);
            float Emitter.Clock.Wait = System.Clock.Wait;
            float Emitter.Clock.Idle = System.Clock.Idle;
            Emitter.Age = System.Age;
            Emitter.LoopedAge = System.LoopedAge;
            Emitter.NormalizedLoopAge = System.NormalizedLoopAge;
            Emitter.CurrentLoopDuration = System.CurrentLoopDuration;
            Emitter.CurrentLoopDelay = System.CurrentLoopDelay;
            Emitter.LoopCount = System.LoopCount;
            Emitter.ExecutionState = System.ExecutionState;
        }
        if (ScalabilityMode == Self) {
            float away = Engine.Owner.LODDistance;
            bool culled = (EnableDistanceCulling && (away < MinDistance || away > MaxDistance)) ||
                          (EnableVisibilityCulling && Engine.Owner.TimeSinceRendered > VisibilityCullDelay);
            // Less one, so that an emitter which never sets it reads a scale of 1.
            float Emitter.ExtraSpawnScale = culled ? -1.0 : ScaleSpawnCount ? SpawnCountScale - 1.0 : 0.0;
        }
    }
}
