DynamicInput(Name="DynamicInputs/Angles/Sine", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Scale * sin(2 pi * NormalizedAngle / Period) + Bias. The defaults are dfx's own.";
        Uses = ["/Niagara/Common/Waves"];
    }
    Inputs = {
        float NormalizedAngle = Engine.System.Age;
        float Period = 1;
        float Scale = 1;
        float Bias = 0;
    }
    Body = { return Scale * sin(PhaseOf(NormalizedAngle, Period) * TWO_PI) + Bias; }
}
