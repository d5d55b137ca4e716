// One colour, shaded by a fixed light. Its pass has no LightMode tag, so every render pipeline draws it.
Shader "Tickhold/Flat"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
    }
    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Paint
            #include "UnityCG.cginc"

            float4 _Color;

            struct Corner
            {
                float4 position : SV_POSITION;
                float light : TEXCOORD0;
            };

            Corner Place(appdata_base v)
            {
                Corner corner;
                corner.position = UnityObjectToClipPos(v.vertex);
                corner.light = 0.7 + 0.3 * dot(UnityObjectToWorldNormal(v.normal), float3(-0.3, 0.9, -0.3));
                return corner;
            }

            float4 Paint(Corner corner) : SV_Target
            {
                return float4(_Color.rgb * corner.light, 1);
            }
            ENDCG
        }
    }
}
