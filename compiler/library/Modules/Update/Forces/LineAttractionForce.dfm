Module(Name="Modules/Update/Forces/LineAttractionForce", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Force += AttractionStrength towards the nearest point of a segment, in centimetres. The linear falloff, and placing the ends relative to the owner, are dfx's own.";
        Uses = ["/Niagara/Common/Points", "/Niagara/Common/Vectors", "/Niagara/Common/Segments", "/Niagara/Common/Falloff"];
        Versions = ["1.0", "1.1"];
        Requires = ["SolveForcesAndVelocity"];
    }
    Inputs = {
        Position LineStart = (100, 0, 0);
        Position LineEnd = (-100, 0, 0);
        Space CoordinateSpace = Local;
        float AttractionStrength = 20;
        bool UseAttractionFalloff = false;
        When (UseAttractionFalloff) { float AttractionFalloff = 100 [Description = "The distance at which the pull ends"]; }
    }
    Body = {
        float3 start = PointToSimulation(LineStart, CoordinateSpace);
        float3 inward = ToSegment(Particles.Position, start, PointToSimulation(LineEnd, CoordinateSpace) - start);
        float strength = AttractionStrength;
        if (UseAttractionFalloff) strength *= Falloff(inward, AttractionFalloff, true);
        Transient.PhysicsForce += inward * (InverseLength(inward) * strength);
    }
}
