DynamicInput(Name="DynamicInputs/Vectors/Position/ReturnCameraPosition", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Position;
        Description = "The position of the camera, which the host must supply, in simulation space.";
        Uses = ["/Niagara/Common/Camera"];
    }
    Inputs = { DI<Camera> Viewer; }
    Body = { return ViewPoint(Viewer); }
}
