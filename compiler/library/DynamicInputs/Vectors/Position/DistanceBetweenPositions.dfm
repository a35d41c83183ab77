DynamicInput(Name="DynamicInputs/Vectors/Position/DistanceBetweenPositions", Root="Plugin.Niagara") {
    Settings = {
        Usage = Any;
        Output = float;
        Description = "The centimetres from PositionA to PositionB.";
    }
    Inputs = { Position PositionA; Position PositionB; }
    Body = { return distance(PositionA, PositionB); }
}
