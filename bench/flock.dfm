Module(Name="Flock") {
    Settings = { Usage = Particle; Description = "Steers a boid by its neighbours in the 27 nearest cells."; }
    Inputs = {
        DI<NeighborGrid3D> Grid;
        DI<ParticleRead> Reader;
        Matrix4 ToUnit;
        float Radius = 100;
        float Cohesion = 0.5;
        float Alignment = 1;
        float Separation = 4000;
        float Speed = 200;
    }
    Body = {
        float3 unit;
        Grid.SimulationToUnit(Particles.Position, ToUnit, unit);
        int3 home, cells;
        Grid.UnitToIndex(unit, home.x, home.y, home.z);
        Grid.GetNumCells(cells.x, cells.y, cells.z);
        int slots;
        Grid.MaxNeighborsPerCell(slots);

        float3 toward = 0, heading = 0, away = 0;
        float count = 0;
        for (int z = -1; z <= 1; ++z) {
            for (int y = -1; y <= 1; ++y) {
                for (int x = -1; x <= 1; ++x) {
                    int3 cell = home + int3(x, y, z);
                    if (any(cell < 0) || any(cell >= cells)) continue;
                    for (int slot = 0; slot < slots; ++slot) {
                        int entry, other;
                        Grid.NeighborGridIndexToLinear(cell.x, cell.y, cell.z, slot, entry);
                        Grid.GetParticleNeighbor(entry, other);
                        if (other < 0) break;
                        if (other == ExecIndex()) continue;

                        bool found;
                        float3 position, velocity;
                        Reader.GetPositionByIndex<Attribute="Position">(other, found, position);
                        float3 offset = position - Particles.Position;
                        float square = dot(offset, offset);
                        if (square < Radius * Radius) {
                            Reader.GetVectorByIndex<Attribute="Velocity">(other, found, velocity);
                            toward += offset;
                            heading += velocity;
                            away -= offset * (1.0 / (square + 1.0));
                            count += 1;
                        }
                    }
                }
            }
        }

        float3 steering = (toward * Cohesion + heading * Alignment) / max(count, 1.0) + away * Separation;
        float3 steered = Particles.Velocity + steering * Engine.DeltaTime;
        Particles.Velocity = steered * (Speed / sqrt(dot(steered, steered) + 1.0));
    }
}
