using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Scripting;

namespace Tickhold
{
    /// <summary>
    /// Keeps a GameObject where its row is drawn: predicted for the player's own, interpolated for others.
    /// </summary>
    [Preserve]
    [DefaultExecutionOrder(TickholdClient.Order + 1)]
    public sealed class TickholdTransform : MonoBehaviour
    {
        Action place;

        /// <summary>Follows one row from now on.</summary>
        public void Follow<T>(Table<T> table, uint id, Func<T, Vector3> position, Func<T, Quaternion> rotation = null)
            where T : struct, IRow
        {
            place = () =>
            {
                if (!table.TryGet(id, out T row)) return;
                transform.position = position(row);
                if (rotation != null) transform.rotation = rotation(row);
            };
            place();
        }

        void LateUpdate() => place?.Invoke();
    }

    /// <summary>GameObjects for rows, made in code and not pooled. TickholdSpawner does this with prefabs.</summary>
    public static class UnityExtensions
    {
        /// <summary>
        /// Gives each row that spawns a GameObject which follows it, and destroys that when the row goes.
        /// </summary>
        /// <returns>The objects by their rows' IDs, kept up to date.</returns>
        public static IReadOnlyDictionary<uint, GameObject> Mirror<T>(
            this Table<T> table, Func<T, GameObject> create, Func<T, Vector3> position,
                Func<T, Quaternion> rotation = null)
            where T : struct, IRow
        {
            var objects = new Dictionary<uint, GameObject>();
            void Spawn(T row) => (objects[row.Key] = create(row)).AddComponent<TickholdTransform>()
                .Follow(table, row.Key, position, rotation);
            foreach (T row in table) Spawn(row);
            table.Spawned += Spawn;
            table.Despawned += row =>
            {
                if (objects.Remove(row.Key, out GameObject gone)) UnityEngine.Object.Destroy(gone);
            };
            return objects;
        }
    }
}
