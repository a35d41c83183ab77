Library(Name="Common/NeighborCells", Root="Plugin.Niagara") {
    Settings = { Description = "Finds cells of a neighbour grid."; }
    Body = {
        int3 CellAt(NeighborGrid3D grid, float3 position, float4x4 toUnit) {
            float3 unit;
            grid.SimulationToUnit(position, toUnit, unit);
            int3 cell;
            grid.UnitToIndex(unit, cell.x, cell.y, cell.z);
            return cell;
        }

        bool HasCell(NeighborGrid3D grid, int3 cell) {
            int3 counts;
            grid.GetNumCells(counts.x, counts.y, counts.z);
            return all(cell >= 0) && all(cell < counts);
        }
    }
}
