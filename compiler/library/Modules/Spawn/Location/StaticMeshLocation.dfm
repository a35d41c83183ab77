Module(Name="Modules/Spawn/Location/StaticMeshLocation", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Places particles on a static mesh, which only a host engine has.";
        Unavailable = "dfx cannot sample a host's meshes; have the game fill a DI<ArrayPosition> with points, and use SelectPositionFromArray";
    }
    Body = { return; }
}
