DynamicInput(Name="DynamicInputs/Camera/DistanceToCamera", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "The distance from Position to the camera, which the host must supply, in simulation space.";
        Uses = ["/Niagara/Common/Camera"];
    }
    Inputs = { Position Position = Particles.Position; DI<Camera> Viewer; }
    Body = { return distance(Position, ViewPoint(Viewer)); }
}
