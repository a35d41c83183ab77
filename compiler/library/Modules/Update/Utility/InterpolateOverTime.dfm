Module(Name="Modules/Update/Utility/InterpolateOverTime", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Description = "Outputs Value, which starts at InitialValue and follows TargetValue, its gap shrinking by the factor exp(-RateofChange * dt) in every tick. This behaviour is dfx's own.";
    }
    Inputs = {
        float TargetValue = 1;
        float InitialValue = 0;
        float RateofChange = 1 [Description = "Per second"];
    }
    Body = {
        float StackContext.Module.Value;
        bool StackContext.Module.Started;
        float from = StackContext.Module.Started ? StackContext.Module.Value : InitialValue;
        StackContext.Module.Value = lerp(TargetValue, from, exp(-max(RateofChange, 0.0) * Engine.DeltaTime));
        StackContext.Module.Started = true;
        float Output.Module.Value = StackContext.Module.Value;
    }
}
