using UnityEngine;

namespace Tickhold
{
    /// <summary>What a spawner knows of a prefab's scripts. Derive from the generic RowBehaviour.</summary>
    public abstract class RowBehaviour : MonoBehaviour
    {
        private protected RowBehaviour() { }

        // The script brings its row's type with it, so nothing is looked up by name, and IL2CPP sees every generic use.
        internal abstract ITableObjects Follow(Client client, string table, PrefabPool pool);

        internal abstract bool HasRowOf(RowBehaviour other);
    }

    /// <summary>
    /// A script on a table's prefab. Its object is pooled, so Awake and Start run once, and OnSpawn once for each row.
    /// </summary>
    public abstract class RowBehaviour<T> : RowBehaviour where T : struct, IRow
    {
        internal Table<T> Table;
        internal T Drawn;

        /// <summary>The row as it is drawn. It is set before Awake and OnEnable.</summary>
        public ref readonly T Row => ref Drawn;

        /// <summary>The client that has the row.</summary>
        public Client Client { get; internal set; }

        /// <summary>Whether this is the row that the table's TryGetOwn finds.</summary>
        public bool IsLocalPlayer => Table != null && Table.TryGetOwn(out T own) && own.Key == Drawn.Key;

        /// <summary>The row came into sight. Reset here whatever an earlier row may have left.</summary>
        protected virtual void OnSpawn() { }

        /// <summary>A field that is not interpolated changed.</summary>
        protected virtual void OnChange(T before) { }

        /// <summary>Runs in each frame, before ordinary scripts' LateUpdate: the time to place the object.</summary>
        protected virtual void OnDraw() { }

        /// <summary>The row left sight or is no more, or the client was closed. Row is how it last was.</summary>
        protected virtual void OnDespawn() { }

        internal void Hear(RowNews news, in T before)
        {
            switch (news)
            {
                case RowNews.Spawn: OnSpawn(); break;
                case RowNews.Change: OnChange(before); break;
                case RowNews.Draw: OnDraw(); break;
                case RowNews.Despawn: OnDespawn(); break;
            }
        }

        internal sealed override ITableObjects Follow(Client client, string table, PrefabPool pool) =>
            new TableObjects<T>(client, table, pool);

        internal sealed override bool HasRowOf(RowBehaviour other) => other is RowBehaviour<T>;
    }

    internal enum RowNews { Spawn, Change, Draw, Despawn }
}
