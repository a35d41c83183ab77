Module(Name="Modules/Update/Utility/Timeline", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Description = "Outputs Time, a playhead that moves by PlayRate * dt between 0 and Duration seconds, and NormalizedTime, the same from 0 to 1. This behaviour is dfx's own.";
    }
    Inputs = {
        float Duration = 1;
        float PlayRate = 1 [Description = "Negative to play backward"];
        bool Play = true;
        bool Loop = false [Description = "The playhead wraps around instead of stopping at an end"];
    }
    Body = {
        float StackContext.Module.Time;
        float span = max(Duration, 1e-5);
        float time = StackContext.Module.Time + (Play ? PlayRate * Engine.DeltaTime : 0.0);
        StackContext.Module.Time = Loop ? frac(time / span) * span : clamp(time, 0.0, span);
        float Output.Module.Time = StackContext.Module.Time;
        float Output.Module.NormalizedTime = StackContext.Module.Time / span;
    }
}
