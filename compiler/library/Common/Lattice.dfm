Library(Name="Common/Lattice", Root="Plugin.Niagara") {
    Settings = { Description = "Numbers the points of a lattice, for both GridLocation modules."; }
    Body = {
        // A count of 0 is taken from SpawnParticlesInGrid.
        int3 LatticeCounts(int3 given) {
            Vector Emitter.GridCounts [Optional];
            int3 spawned = int3(Emitter.GridCounts);
            return max(int3(given.x > 0 ? given.x : spawned.x, given.y > 0 ? given.y : spawned.y,
                            given.z > 0 ? given.z : spawned.z), 1);
        }

        // The particle's point, in cells from the middle of the lattice. X counts fastest.
        float3 LatticePoint(int3 counts) {
            int n = Particles.UniqueID;
            return float3(int3(n, n / counts.x, n / (counts.x * counts.y)) % counts) - 0.5 * float3(counts - 1);
        }
    }
}
