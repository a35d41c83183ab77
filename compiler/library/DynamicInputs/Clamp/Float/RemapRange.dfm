DynamicInput(Name="DynamicInputs/Clamp/Float/RemapRange", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "Carries InputValue from one range to another. The inputs are dfx's own.";
        Uses = ["/Niagara/Common/Ranges"];
    }
    Inputs = {
        float InputValue = 0;
        float InputMin = 0;
        float InputMax = 1;
        float OutputMin = 0;
        float OutputMax = 1;
        bool ClampResult = true [Description = "The result stays within the output range"];
    }
    Body = {
        float share = ShareOfRange(InputValue, InputMin, InputMax);
        return lerp(OutputMin, OutputMax, ClampResult ? saturate(share) : share);
    }
}
