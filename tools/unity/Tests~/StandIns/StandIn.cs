using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    /// <summary>The player loop, with a scene for each test's thread. It is no part of Unity's API.</summary>
    public static class StandIn
    {
        const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;
        static readonly string[] frame = { "Start", "Update", "LateUpdate", "OnGUI" };

        [ThreadStatic] public static string Assets, ResourcesFolder, HeldKey;
        [ThreadStatic] static List<GameObject> all;
        [ThreadStatic] static Queue<Object> doomed;
        [ThreadStatic] static List<MonoBehaviour> scripts, running;
        [ThreadStatic] static List<string> shown, errors;
        [ThreadStatic] static Dictionary<string, string> prefs;

        public static List<string> Shown => shown ??= new List<string>(1024);
        public static List<string> Errors => errors ??= new List<string>();
        public static IEnumerable<GameObject> Objects => All.Where(o => o != null);
        internal static List<GameObject> All => all ??= new List<GameObject>();
        internal static Queue<Object> Doomed => doomed ??= new Queue<Object>();
        internal static Dictionary<string, string> Prefs => prefs ??= new Dictionary<string, string>();

        public static void Call(object target, string message, params object[] args) =>
            target.GetType().GetMethod(message, Private)?.Invoke(target, args);

        /// <summary>Runs one frame. It makes no garbage of its own.</summary>
        public static void Frame()
        {
            Shown.Clear();
            running ??= new List<MonoBehaviour>(1024);
            for (int step = 0; step < frame.Length; step++)
            {
                running.Clear();
                foreach (MonoBehaviour script in scripts) running.Add(script);
                foreach (MonoBehaviour script in running)
                {
                    if (script == null || !script.gameObject.activeInHierarchy) continue;
                    script.EachFrame[step]?.Invoke();
                    if (step == 0) script.EachFrame[0] = null;
                }
            }
            while (Doomed.Count > 0) Object.DestroyNow(Doomed.Dequeue());
        }

        internal static void Wake(MonoBehaviour script)
        {
            Type type = script.GetType();
            script.Awoken = true;
            script.Turn = type.GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;
            script.EachFrame = frame.Select(m => (Action)type.GetMethod(m, Private)?.CreateDelegate(typeof(Action), script)).ToArray();
            scripts ??= new List<MonoBehaviour>();
            scripts.Insert(scripts.FindLastIndex(other => other.Turn <= script.Turn) + 1, script);
            Call(script, "Awake");
        }
    }
}
