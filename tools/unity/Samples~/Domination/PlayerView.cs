using UnityEngine;

namespace Tickhold.Games
{
    /// <summary>A player, and the line of its latest shot.</summary>
    public sealed class PlayerView : RowBehaviour<Domination.Player>
    {
        const double ShotLasts = 0.08;

        /// <summary>Children of the prefab.</summary>
        public Painted Body, Tracer;

        double shotEnds;

        /// <inheritdoc/>
        protected override void OnSpawn()
        {
            shotEnds = 0;
            Paint();
        }

        /// <inheritdoc/>
        protected override void OnChange(Domination.Player before)
        {
            if (Row.HP != before.HP || Row.Team != before.Team) Paint();
            if (Row.Shots != before.Shots) shotEnds = Time.realtimeSinceStartupAsDouble + ShotLasts;
        }

        /// <inheritdoc/>
        protected override void OnDraw()
        {
            transform.position = Row.Pos.ToWorld();
            Body.transform.position = Row.Pos.ToWorld(Row.HP > 0 ? 1 : -0.7f);
            bool shooting = Time.realtimeSinceStartupAsDouble < shotEnds;
            Tracer.gameObject.SetActive(shooting);
            if (!shooting) return;
            Vec2 path = Row.ShotEnd - Row.Pos;
            Tracer.transform.position = (Row.Pos + path.Scale(1, 2)).ToWorld(1);
            Tracer.transform.rotation = path.ToRotation();
            Tracer.transform.localScale = new Vector3(0.08f, 0.08f, Axes.ToMetres((int)path.Len));
        }

        void Paint()
        {
            Color team = Painted.TeamColour(Row.Team);
            Body.Paint(team * Mathf.Min(0.4f + Row.HP / 150f, 1));
            Tracer.Paint(team);
        }
    }
}
