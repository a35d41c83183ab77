Module(Name="Modules/Collision/PopulateNeighborGrid", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "In a stage, files the particle's index under the grid cell that holds its position, if there is one.";
        Uses = ["/Niagara/Common/NeighborCells"];
    }
    Inputs = {
        DI<NeighborGrid3D> NeighborGrid;
        Matrix4 SimulationToGridUnitTransform;
        Position Position = Particles.Position;
        bool UsePersistentIDs = false [StaticSwitch; Description = "Files ID.Index instead of the execution index"];
    }
    Body = {
        int index = ExecIndex();
        if (UsePersistentIDs) index = Particles.ID.Index;
        int3 cell = CellAt(NeighborGrid, Position, SimulationToGridUnitTransform);
        bool added;
        if (HasCell(NeighborGrid, cell)) NeighborGrid.AddParticle(cell.x, cell.y, cell.z, index, added);
    }
}
