Module(Name="Modules/Update/Material/DynamicMaterialParameters", Root="Plugin.Niagara") {
    Settings = {
        Usage = Particle;
        Description = "Fills DynamicMaterialParameter and the same ending in 1, 2 and 3, which the draw lists hand to the host's material. Each WriteParameterIndex takes a bool or a form. The forms other than Vector4, and the defaults, are dfx's own.";
        Versions = ["1.0", "1.1", "1.2"];
    }
    Enum Form = { Off; Float; Vector4; }
    Inputs = {
        bool Write0 = true [Name = "WriteParameterIndex0"; StaticSwitch];
        Form Form0 = Float [Name = "WriteParameterIndex0"];
        When (Form0 == Vector4) { Vector4 Index0Vector4 = (1, 1, 1, 1); }
        When (Write0 && Form0 == Float) {
            float Index0Param1 = 1; float Index0Param2 = 1; float Index0Param3 = 1; float Index0Param4 = 1;
        }
        bool Write1 = false [Name = "WriteParameterIndex1"; StaticSwitch];
        Form Form1 = Off [Name = "WriteParameterIndex1"];
        When (Form1 == Vector4) { Vector4 Index1Vector4 = (1, 1, 1, 1); }
        When (Write1 || Form1 == Float) {
            float Index1Param1 = 1; float Index1Param2 = 1; float Index1Param3 = 1; float Index1Param4 = 1;
        }
        bool Write2 = false [Name = "WriteParameterIndex2"; StaticSwitch];
        Form Form2 = Off [Name = "WriteParameterIndex2"];
        When (Form2 == Vector4) { Vector4 Index2Vector4 = (1, 1, 1, 1); }
        When (Write2 || Form2 == Float) {
            float Index2Param1 = 1; float Index2Param2 = 1; float Index2Param3 = 1; float Index2Param4 = 1;
        }
        bool Write3 = false [Name = "WriteParameterIndex3"; StaticSwitch];
        Form Form3 = Off [Name = "WriteParameterIndex3"];
        When (Form3 == Vector4) { Vector4 Index3Vector4 = (1, 1, 1, 1); }
        When (Write3 || Form3 == Float) {
            float Index3Param1 = 1; float Index3Param2 = 1; float Index3Param3 = 1; float Index3Param4 = 1;
        }
        bool Param0WriteEnabled = true [Description = "These four say which components are written"];
        bool Param1WriteEnabled = true;
        bool Param2WriteEnabled = true;
        bool Param3WriteEnabled = true;
    }
    Body = {
        void Fill(inout float4 target, Form form, float4 whole, float4 parts) {
            float4 value = form == Form.Vector4 ? whole : parts;
            target = float4(Param0WriteEnabled ? value.x : target.x, Param1WriteEnabled ? value.y : target.y,
                            Param2WriteEnabled ? value.z : target.z, Param3WriteEnabled ? value.w : target.w);
        }

        if (Write0 && Form0 != Off) {
            Fill(Particles.DynamicMaterialParameter, Form0, Index0Vector4,
                 float4(Index0Param1, Index0Param2, Index0Param3, Index0Param4));
        }
        if (Write1 || Form1 != Off) {
            Fill(Particles.DynamicMaterialParameter1, Form1, Index1Vector4,
                 float4(Index1Param1, Index1Param2, Index1Param3, Index1Param4));
        }
        if (Write2 || Form2 != Off) {
            Fill(Particles.DynamicMaterialParameter2, Form2, Index2Vector4,
                 float4(Index2Param1, Index2Param2, Index2Param3, Index2Param4));
        }
        if (Write3 || Form3 != Off) {
            Fill(Particles.DynamicMaterialParameter3, Form3, Index3Vector4,
                 float4(Index3Param1, Index3Param2, Index3Param3, Index3Param4));
        }
    }
}
