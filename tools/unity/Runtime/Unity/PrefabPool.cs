using System.Collections.Generic;
using UnityEngine;

namespace Tickhold
{
    /// <summary>One copy of a prefab.</summary>
    internal sealed class PooledObject
    {
        public GameObject Root;
        public RowBehaviour[] Scripts;
    }

    /// <summary>The idle copies of a prefab. They are never more than the rows that were in sight at once.</summary>
    internal sealed class PrefabPool
    {
        readonly Stack<PooledObject> idle = new Stack<PooledObject>();
        readonly GameObject prefab;
        readonly Transform parent, nursery;

        /// <summary>The nursery is inactive, which holds a new copy's Awake back until it has its row.</summary>
        public PrefabPool(GameObject prefab, Transform parent, Transform nursery)
        {
            this.prefab = prefab;
            this.parent = parent;
            this.nursery = nursery;
        }

        public void Warm(int count)
        {
            while (idle.Count < count) idle.Push(Make());
        }

        /// <summary>Gives an inactive copy.</summary>
        public PooledObject Take()
        {
            while (idle.Count > 0)
            {
                PooledObject copy = idle.Pop();
                // The game may have destroyed it.
                if (copy.Root != null) return copy;
            }
            return Make();
        }

        public void Return(PooledObject copy)
        {
            if (copy.Root == null) return;
            copy.Root.SetActive(false);
            idle.Push(copy);
        }

        public void Clear()
        {
            while (idle.Count > 0) Object.Destroy(idle.Pop().Root);
        }

        PooledObject Make()
        {
            GameObject root = Object.Instantiate(prefab, nursery);
            root.SetActive(false);
            root.transform.SetParent(parent, false);
            return new PooledObject { Root = root, Scripts = root.GetComponentsInChildren<RowBehaviour>(true) };
        }
    }
}
