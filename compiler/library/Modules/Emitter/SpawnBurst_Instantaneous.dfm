Module(Name="Modules/Emitter/SpawnBurst_Instantaneous", Root="Plugin.Niagara") {
    Settings = {
        Usage = EmitterUpdate;
        Description = "Gives SpawnCount births at once, SpawnTime seconds into every loop.";
        Uses = ["/Niagara/Common/Births"];
        Versions = ["1.0", "1.1"];
        Requires = ["EmitterState"];
    }
    Inputs = {
        int SpawnCount = 1;
        float SpawnTime = 0 [Description = "A time past the end of the loop never comes"];
        int SpawnGroup = 0;
        bool UseSpawnProbability = false;
        float SpawnProbability = 1 [Description = "With UseSpawnProbability, the chance that a burst happens"];
        bool UseLoopCountLimit = false;
        When (UseLoopCountLimit) { int LoopCountLimit = 1 [Description = "Only this many loops, from the first, have the burst"]; }
    }
    Body = {
        bool skipped = UseSpawnProbability && rand() >= SpawnProbability;
        int count = skipped ? 0 : int(round(SpawnCount * SpawnScale()));
        BurstEachLoop(count, SpawnTime, UseLoopCountLimit ? LoopCountLimit : 0x7fffffff, SpawnGroup);
    }
}
