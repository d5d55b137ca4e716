using UnityEngine;

namespace Tickhold.Games
{
    /// <summary>A capture point, in the colour of the team that owns it or is taking it.</summary>
    public sealed class PointView : RowBehaviour<Domination.Point>
    {
        /// <inheritdoc/>
        protected override void OnSpawn()
        {
            Json point = Client.Match.Content["points"][Row.Index];
            float across = Axes.ToMetres(2 * point["radius"].Int);
            transform.position = new Vec2(point["center"]).ToWorld();
            transform.localScale = new Vector3(across, 0.02f, across);
            Paint();
        }

        /// <inheritdoc/>
        protected override void OnChange(Domination.Point before) => Paint();

        void Paint()
        {
            bool owned = Row.OwnedBy >= 0;
            float brightness = !Row.Active ? 0.2f : owned ? 0.8f : 0.5f;
            GetComponent<Painted>().Paint(Painted.TeamColour(owned ? Row.OwnedBy : Row.Holder) * brightness);
        }
    }
}
