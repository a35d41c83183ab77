Module(Name="Modules/Update/Utility/IncrementOverTime", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Description = "Outputs Value, which starts at 0 and gains RateofChange * dt in every tick. This behaviour is dfx's own.";
    }
    Inputs = {
        float RateofChange = 1;
        bool Enabled = true;
    }
    Body = {
        float StackContext.Module.Value;
        if (Enabled) StackContext.Module.Value += RateofChange * Engine.DeltaTime;
        float Output.Module.Value = StackContext.Module.Value;
    }
}
