using UnityEngine;

namespace Tickhold.Games
{
    /// <summary>Colours the renderer beside it, with no material of its own.</summary>
    public sealed class Painted : MonoBehaviour
    {
        MaterialPropertyBlock block;

        /// <summary>A team's colour, or grey for no team.</summary>
        public static Color TeamColour(int team) => team switch
        {
            0 => new Color(0.2f, 0.5f, 1),
            1 => new Color(1, 0.3f, 0.25f),
            2 => new Color(0.3f, 0.8f, 0.3f),
            _ => new Color(0.6f, 0.6f, 0.6f),
        };

        /// <summary>Sets the colour.</summary>
        public void Paint(Color colour)
        {
            block ??= new MaterialPropertyBlock();
            block.SetColor("_Color", colour);
            GetComponent<Renderer>().SetPropertyBlock(block);
        }
    }
}
