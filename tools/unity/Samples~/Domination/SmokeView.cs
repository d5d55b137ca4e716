using UnityEngine;

namespace Tickhold.Games
{
    /// <summary>A cloud of smoke.</summary>
    public sealed class SmokeView : RowBehaviour<Domination.Smoke>
    {
        /// <inheritdoc/>
        protected override void OnSpawn()
        {
            float across = Axes.ToMetres(2 * Client.Match.Content["smoke"]["radius"].Int);
            transform.position = Row.Pos.ToWorld();
            transform.localScale = new Vector3(across, 0.3f, across);
            GetComponent<Painted>().Paint(new Color(0.7f, 0.7f, 0.7f));
        }
    }
}
