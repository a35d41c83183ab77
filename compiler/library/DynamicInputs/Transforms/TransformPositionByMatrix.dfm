DynamicInput(Name="DynamicInputs/Transforms/TransformPositionByMatrix", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Position;
        Description = "(Position, 1) * TransformationMatrix. The default, the owner's transform, is dfx's own.";
    }
    Inputs = {
        Position Position;
        Matrix4 TransformationMatrix = Engine.Owner.SystemLocalToWorld;
    }
    Body = { return mul(float4(Position, 1), TransformationMatrix).xyz; }
}
