DynamicInput(Name="DynamicInputs/Transforms/TransformVector", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = Vector;
        Description = "Carries a direction from one space to another, by the owner's rotation and, with ApplyScale, its scale.";
        Uses = ["/Niagara/Common/Spaces"];
    }
    Inputs = {
        Vector Vector;
        Space SourceSpace = Local;
        Space DestinationSpace = Simulation;
        bool ApplyScale = false;
    }
    Body = {
        bool IsLocal(Space space) { return space == Simulation ? Engine.Emitter.LocalSpace : space == Local; }

        float4 v = float4(Vector, 0);
        float3 toWorld = ApplyScale ? mul(v, Engine.Owner.SystemLocalToWorld).xyz :
            mul(v, Engine.Owner.SystemLocalToWorldNoScale).xyz;
        float3 toLocal = ApplyScale ? mul(v, Engine.Owner.SystemWorldToLocal).xyz :
            mul(v, Engine.Owner.SystemWorldToLocalNoScale).xyz;
        return IsLocal(SourceSpace) == IsLocal(DestinationSpace) ? Vector : IsLocal(SourceSpace) ? toWorld : toLocal;
    }
}
