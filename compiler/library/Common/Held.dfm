Library(Name="Common/Held", Root="Plugin.Niagara") {
    Settings = { Description = "Lets a module add to an attribute in every tick without compounding."; }
    Body = {
        // What to add so that this call's additions so far come to `total`.
        float3 TopUp(float3 total) {
            float3 rest = total;
            if (!SPAWN_STACK) {
                Vector Particles.Module.Added;
                rest -= Particles.Module.Added;
                Particles.Module.Added = total;
            }
            return rest;
        }
    }
}
