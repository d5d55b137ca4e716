using UnityEngine;

namespace Tickhold.Games
{
    /// <summary>A trap, in its team's colour.</summary>
    public sealed class TrapView : RowBehaviour<Domination.Trap>
    {
        /// <inheritdoc/>
        protected override void OnSpawn()
        {
            transform.position = Row.Pos.ToWorld();
            transform.localScale = new Vector3(1, 0.1f, 1);
            GetComponent<Painted>().Paint(Painted.TeamColour(Row.Team));
        }
    }
}
