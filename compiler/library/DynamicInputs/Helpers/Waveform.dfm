DynamicInput(Name="DynamicInputs/Helpers/Waveform", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Amplitude * a wave between -1 and 1 + Bias. Each shape is positive in the first half of its cycle. This behaviour is dfx's own.";
    }
    Enum Shape = { Sine; Triangle; Square; Sawtooth; }
    Inputs = {
        Shape WaveformType = Sine;
        float Time = Engine.System.Age;
        float Frequency = 1 [Description = "Cycles per unit of Time"];
        float Phase = 0 [Description = "In cycles"];
        float Amplitude = 1;
        float Bias = 0;
    }
    Body = {
        float t = frac(Time * Frequency + Phase);
        float wave;
        if (WaveformType == Sine) wave = sin(t * TWO_PI);
        if (WaveformType == Triangle) wave = 1.0 - abs(4.0 * frac(t + 0.25) - 2.0);
        if (WaveformType == Square) wave = t < 0.5 ? 1.0 : -1.0;
        if (WaveformType == Sawtooth) wave = 2.0 * frac(t + 0.5) - 1.0;
        return Amplitude * wave + Bias;
    }
}
