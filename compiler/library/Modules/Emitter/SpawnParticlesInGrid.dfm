Module(Name="Modules/Emitter/SpawnParticlesInGrid", Root="Plugin.Niagara") {
    Settings = {
        Usage = EmitterUpdate;
        Description = "Bursts XCount * YCount * ZCount particles in every loop and hands the counts to GridLocation. The timing and the defaults are dfx's own.";
        Uses = ["/Niagara/Common/Births"];
        Requires = ["EmitterState"];
    }
    Inputs = {
        int XCount = 1;
        int YCount = 1;
        int ZCount = 1;
        float SpawnTime = 0 [Description = "Seconds into the loop"];
        int SpawnGroup = 0;
    }
    Body = {
        int3 counts = max(int3(XCount, YCount, ZCount), 0);
        Vector Emitter.GridCounts = float3(counts);
        Vector Emitter.Module.`Grid Location XYZ Count ` = float3(counts);
        // Part of a lattice would be no lattice, so the scale only turns it on or off.
        BurstEachLoop(SpawnScale() > 0.0 ? counts.x * counts.y * counts.z : 0, SpawnTime, 0x7fffffff, SpawnGroup);
    }
}
