Module(Name="Modules/Update/Renderers/Sprite/SpriteBasedLine", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Writes Particles.<node>.Position, Color, SpriteSize and SpriteAlignment, and last tick's under Particles.<node>.Previous, for a sprite renderer that binds them to draw a line from PointA to PointB. Centimetres. The defaults are dfx's own.";
        Uses = ["/Niagara/Common/Vectors"];
    }
    Inputs = {
        Position PointA = Particles.Position;
        Position PointB = Engine.Emitter.SimulationPosition;
        Color Color = (1, 1, 1, 1);
        float SpriteWidth = 1;
    }
    Body = {
        Position Particles.Module.Position;
        Color Particles.Module.Color;
        Vector2 Particles.Module.SpriteSize;
        Vector Particles.Module.SpriteAlignment;

        float3 middle = 0.5 * (PointA + PointB);
        float2 size = float2(SpriteWidth, distance(PointA, PointB));
        float3 along = UnitOr(PointB - PointA, float3(0, 0, 1));

        bool fresh = all(Particles.Module.SpriteAlignment == 0.0);
        Position Particles.Module.Previous.Position = fresh ? middle : Particles.Module.Position;
        Color Particles.Module.Previous.Color = fresh ? Color : Particles.Module.Color;
        Vector2 Particles.Module.Previous.SpriteSize = fresh ? size : Particles.Module.SpriteSize;
        Vector Particles.Module.Previous.SpriteAlignment = fresh ? along : Particles.Module.SpriteAlignment;

        Particles.Module.Position = middle;
        Particles.Module.Color = Color;
        Particles.Module.SpriteSize = size;
        Particles.Module.SpriteAlignment = along;
    }
}
