Module(Name="Modules/Update/Utility/DoOnce", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Description = "Outputs Execute, which is true on the first tick on which TriggerCondition is, and never again until after a Reset. This behaviour is dfx's own.";
    }
    Inputs = {
        bool TriggerCondition = true;
        bool Reset = false;
    }
    Body = {
        bool StackContext.Module.Done;
        bool done = StackContext.Module.Done && !Reset;
        bool Output.Module.Execute = TriggerCondition && !done;
        StackContext.Module.Done = done || TriggerCondition;
    }
}
