DynamicInput(Name="DynamicInputs/TypeConversions/MakeNiagaraIDFromInt", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = NiagaraID;
        Description = "The particle ID with these two parts.";
    }
    Inputs = { int Index = 0; int AcquireTag = 0; }
    Body = {
        NiagaraID id;
        id.Index = Index;
        id.AcquireTag = AcquireTag;
        return id;
    }
}
