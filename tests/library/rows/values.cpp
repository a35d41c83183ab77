// What dynamic inputs return.

#include "tests/library/rows.h"

namespace dfx::test {

// clang-format off
std::vector<Value> values() {
    return {
        {"Add_Float(A = 2, B = 5)", {7}},
        {"Add_Vector(A = (1, 1, 1), B = (1, 2, 3))", {2, 3, 4}},
        {"Subtract_Float(A = 2, B = 5)", {-3}},
        {"Multiply_Float(A = 2, B = 5)", {10}},
        {"Multiply_Int(A = 2, B = -3)", {-6}},
        {"Multiply_Vector(A = (1, 2, 3), B = (2, 3, 4))", {2, 6, 12}},
        {"Multiply_VectorByFloat(Vector = (1, 2, 3), Float = 3)", {3, 6, 9}},
        {"Multiply_Vector2D_ByFloat(Vector2D = (1, 2), Float = 3)", {3, 6}},
        {"Multiply_LinearColorByFloat(LinearColor = (1, 2, 3, 4), Float = 2)", {2, 4, 6, 8}},
        {"Divide_Float(A = 9, B = -2)", {-4.5}},
        {"Divide_Float(B = 0)", {0}},
        {"Power(a = 3, b = 2)", {9}},
        {"Floor_Float(Float = -4.5)", {-5}},
        {"Lerp_Float(A = 2, B = 10, Alpha = 0.25)", {4}},
        {"ScaleAndBiasFloat(Float = 2, Scale = 3, Bias = 4)", {10}},
        {"Max_Float(A = -2, B = -1.5)", {-1.5}},
        {"Max_Int(A = 3, B = 2)", {3}},
        {"Abs_Float(Float = -2)", {2}},
        {"OneMinusFloat(Float = 0.25)", {0.75}},
        {"ModuloInt(A = -7, B = 3)", {-1}},
        {"ModuloInt(A = 7, B = 0)", {0}},
        {"InvertBool(Boolean = false)", {1}},
        {"RemapRange(InputValue = 3, InputMin = 2, InputMax = 6, OutputMin = 10, OutputMax = 30)", {15}},
        {"RemapRange(InputValue = 3)", {1}},
        {"RemapRange(InputValue = 3, OutputMax = 2, ClampResult = false)", {6}},
        {"RemapRange(InputValue = 3, InputMin = 4, InputMax = 4)", {0}},
        {"Sine(NormalizedAngle = 1, Period = 12, Scale = 4, Bias = 1)", {3}},
        {"Cosine(NormalizedAngle = 1, Period = 3, Scale = 4)", {-2}},
        {"Waveform(Time = 0.125, Frequency = 2, Amplitude = 3, Bias = 1)", {4}},
        {"Waveform(WaveformType = Triangle, Time = 0.125)", {0.5}},
        {"Waveform(WaveformType = Square, Time = 0.25, Phase = 0.5)", {-1}},
        {"Waveform(WaveformType = Sawtooth, Time = 1.375)", {0.75}},

        {"MakeVector(X = 1, Y = 2, Z = 3)", {1, 2, 3}},
        {"MakeVector2D(X = 1, Y = 2)", {1, 2}},
        {"MakeVector4(X = 1, Y = 2, Z = 3, W = 4)", {1, 2, 3, 4}},
        {"MakeFloatFromInt(Int = -3)", {-3}},
        {"MakeCustomFloatFromBool(Bool = true, TrueFloat = 7)", {7}},
        {"MakeCustomFloatFromBool(FalseFloat = 5)", {5}},
        {"MakeFloat4FromVectorAndFloat(`Vector(RGB)` = (1, 2, 3), `Float(Alpha)` = 4)", {1, 2, 3, 4}},
        {"MakeNiagaraIDFromInt(Index = 6, AcquireTag = 4)", {6, 4}},
        {"VectorFromFloat(Value = 2)", {2, 2, 2}},
        {"Vector2DFromFloat(Value = 2)", {2, 2}},
        {"MakeFloatFromVector2d(Vector2D = (3, 4), Channel = Y)", {4}},
        {"MakeVectorFromLinearColorRGB(Color = (1, 2, 3, 4))", {1, 2, 3}},
        {"ConvertVectorToPosition(InputPosition = (1, 2, 3))", {1, 2, 3}},

        {"DotProduct(VectorA = (1, 2, 3), VectorB = (4, -5, 6))", {12}},
        {"CrossProduct(VectorA = (1, 2, 3), VectorB = (4, 5, 6))", {-3, 6, -3}},
        {"VectorLength(Vector = (2, 3, 6))", {7}},
        {"VectorLength(SafeLengthCalculation = true, FallbackLength = 2)", {2}},
        {"VectorLengthSafe(Vector = (2, 3, 6))", {7}},
        {"Divide_Float(B = VectorLengthSafe())", {1e5}},
        {"SafeNormalizeVector(VectorToNormalize = (0, 3, 4))", {0, 0.6, 0.8}},
        {"SafeNormalizeVector(FallbackVector = (0, 0, -1))", {0, 0, -1}},
        {"AddVectorToPosition(Position = (1, 2, 3), Vector = (1, 1, 1))", {2, 3, 4}},
        {"DistanceBetweenPositions(PositionA = (1, 1, 1), PositionB = (3, 4, 7))", {7}},
        {"NormalizeDistanceRange(EndPosition = (0, 15, 20))", {0.25}},
        {"NormalizeDistanceRange(EndPosition = (0, 0, 200), Invert = true)", {0}},
        {"TransformVector(Vector = (1, 2, 3), ApplyScale = true)", {1, 2, 3}},
        {"TransformPositionByMatrix(Position = (1, 2, 3), TransformationMatrix = hlsl { float4x4(0,1,0,0, 1,0,0,0, 0,0,2,0, 10,20,30,1) })", {12, 21, 36}},
        {"CalculateParticleRadius(RadiusCalculationType = Mesh, MeshDimensions = (4, 6, 12))", {7}},

        // A cubic segment with flat ends is 3t^2 - 2t^3.
        {"FloatFromCurve(FloatCurve = curve { 0 -> 0; 1 -> 1 }, CurveIndex = 0.25, ScaleCurve = 32)", {5}},
        {"Vector2DFromCurve(Vector2Curve = curve { 0 -> 0; 2 -> 4 }, CurveIndex = 1, ScaleCurve = (1, 3))", {2, 6}},
        {"Vector4FromCurve(Vector4Curve = curve { 0 -> 0; 2 -> 4 }, CurveIndex = 9, ScaleCurve = (1, 2, 3, 4))", {4, 8, 12, 16}},
        {R"(VectorFromCurve(VectorCurve = "{\"YCurve\": {\"Keys\": [{\"Time\": 0, \"Value\": 2}]}, \"ZCurve\": {\"Keys\": [{\"Time\": 0, \"Value\": 3}]}}"))", {0, 2, 3}},
        {R"(ColorFromCurve(ColorCurve = "{\"RedCurve\": {\"Keys\": [{\"Time\": 0, \"Value\": 2}]}, \"AlphaCurve\": {\"Keys\": [{\"Time\": 0, \"Value\": 3}]}}"))", {2, 0, 0, 3}},
        {R"(SelectFloatFromArray(FloatSelectionArray = "{\"FloatData\": [1, 2, 10]}", ArraySamplingMode = Interpolate, InterpolationPosition = 0.75))", {6}},
        {R"(SelectIntFromArray(IntSelectionArray = "{\"IntData\": [4, 5, 6]}", ArraySamplingMode = DirectSet, DirectArrayIndex = 9))", {6}},
        {R"(SelectVectorFromArray(VectorSelectionArray = "{\"FloatData\": [{\"X\": 1, \"Y\": 2, \"Z\": 3}, {\"X\": 4, \"Y\": 5, \"Z\": 6}]}",
                                 ArraySamplingMode = Interpolate, InterpolationPosition = 1))", {4, 5, 6}},
        {R"(SelectPositionFromArray(PositionArray = "{\"PositionData\": [{\"X\": 1, \"Y\": 2, \"Z\": 3}]}"))", {1, 2, 3}},
        {R"(SelectLinearColorFromArray(ColorSelectionArray = "{\"ColorData\": [{\"R\": 1, \"G\": 2, \"B\": 3, \"A\": 4}]}", ArraySamplingMode = DirectSet))", {1, 2, 3, 4}},
        {"SelectFloatFromArray()", {0}},
    };
}
// clang-format on

}  // namespace dfx::test
