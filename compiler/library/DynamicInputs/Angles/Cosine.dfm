DynamicInput(Name="DynamicInputs/Angles/Cosine", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Scale * cos(2 pi * NormalizedAngle / Period) + Bias. The defaults are dfx's own.";
        Uses = ["/Niagara/Common/Waves"];
    }
    Inputs = {
        float NormalizedAngle = Engine.System.Age;
        float Period = 1;
        float Scale = 1;
        float Bias = 0;
    }
    Body = { return Scale * cos(PhaseOf(NormalizedAngle, Period) * TWO_PI) + Bias; }
}
