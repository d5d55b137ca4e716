using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Scripting;

namespace Tickhold
{
    /// <summary>The prefab of one table.</summary>
    [Serializable]
    public sealed class TablePrefab
    {
        /// <summary>The table's name on the server.</summary>
        [Tooltip("The table's name, such as Players.")]
        public string Table = "";

        /// <summary>What to spawn for each row.</summary>
        [Tooltip("It needs a script that derives from RowBehaviour, with the table's row.")]
        public GameObject Prefab;

        /// <summary>How many copies to make before the match.</summary>
        [Tooltip("How many copies to make before the match. More are made as they are needed.")]
        public int Prewarm;
    }

    /// <summary>Spawns a pooled prefab, as its own child, for each row that the TickholdClient beside it sees.</summary>
    [Preserve]
    [AddComponentMenu("Tickhold/Tickhold Spawner")]
    [RequireComponent(typeof(TickholdClient))]
    [DefaultExecutionOrder(TickholdClient.Order + 1)]
    public sealed class TickholdSpawner : MonoBehaviour
    {
        /// <summary>A prefab for each table that is to be seen. It is read whenever a Client is made.</summary>
        public List<TablePrefab> Prefabs = new List<TablePrefab>();

        readonly Dictionary<GameObject, PrefabPool> pools = new Dictionary<GameObject, PrefabPool>();
        readonly List<(string Name, ITableObjects Objects)> tables = new List<(string, ITableObjects)>();
        TickholdClient host;
        Client followed;
        GameObject nursery;

        /// <summary>The object of a row, by its ID or a reference to it, or null if the row is out of sight.</summary>
        public GameObject Find(string table, uint id)
        {
            foreach (var (tableName, objects) in tables)
            {
                if (tableName == table) return objects.Find(id);
            }
            return null;
        }

        void Awake()
        {
            nursery = new GameObject("Nursery");
            nursery.SetActive(false);
            nursery.transform.SetParent(transform, false);
            host = GetComponent<TickholdClient>();
            host.Created += Follow;
        }

        void Start()
        {
            if (host.Client != null && host.Client != followed) Follow(host.Client);
        }

        void Follow(Client client)
        {
            StopFollowing();
            followed = client;
            foreach (TablePrefab entry in Prefabs)
            {
                string fault = FaultOf(entry);
                if (fault != null)
                {
                    Debug.LogError($"Tickhold: nothing is spawned for the table \"{entry.Table}\": {fault}", this);
                    continue;
                }
                PrefabPool pool = PoolOf(entry.Prefab);
                pool.Warm(entry.Prewarm);
                string table = entry.Table.Trim();
                tables.Add((table, ScriptsOf(entry)[0].Follow(client, table, pool)));
            }
        }

        static RowBehaviour[] ScriptsOf(TablePrefab entry) => entry.Prefab.GetComponentsInChildren<RowBehaviour>(true);

        static string FaultOf(TablePrefab entry)
        {
            if (string.IsNullOrWhiteSpace(entry.Table)) return "give the table's name";
            if (entry.Prefab == null) return "give it a prefab";
            RowBehaviour[] scripts = ScriptsOf(entry);
            if (scripts.Length == 0) return $"{entry.Prefab.name} needs a script that derives from RowBehaviour";
            if (!Array.TrueForAll(scripts, scripts[0].HasRowOf)) return $"the scripts of {entry.Prefab.name} differ in their row";
            return null;
        }

        PrefabPool PoolOf(GameObject prefab)
        {
            if (!pools.ContainsKey(prefab)) pools[prefab] = new PrefabPool(prefab, transform, nursery.transform);
            return pools[prefab];
        }

        void StopFollowing()
        {
            var stopping = tables.ToArray();
            tables.Clear();
            followed = null;
            foreach (var table in stopping) table.Objects.Stop();
        }

        void LateUpdate()
        {
            for (int i = 0; i < tables.Count; i++) tables[i].Objects.Draw();
        }

        void OnDestroy()
        {
            host.Created -= Follow;
            StopFollowing();
            foreach (PrefabPool pool in pools.Values) pool.Clear();
            pools.Clear();
            Destroy(nursery);
        }
    }
}
