// As much of Unity's API as the package and its sample use, with enough behaviour to run them with no screen.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public class Object
    {
        public static void Destroy(Object target, float delay = 0) => GameObject.All.Remove((GameObject)target);
    }

    public sealed class GameObject : Object
    {
        internal static readonly List<GameObject> All = new List<GameObject>();
        internal readonly List<Component> Parts = new List<Component>();

        public GameObject(string name)
        {
            this.name = name;
            All.Add(this);
        }

        public string name { get; }
        public Transform transform { get; } = new Transform();

        public static GameObject CreatePrimitive(PrimitiveType type) =>
            new GameObject(type.ToString()).AddComponent<Renderer>().gameObject;

        public T GetComponent<T>() => Parts.OfType<T>().FirstOrDefault();

        public T AddComponent<T>() where T : Component => (T)Add(typeof(T));

        Component Add(Type type)
        {
            foreach (Type needed in type.GetCustomAttribute<RequireComponent>()?.Types ?? Type.EmptyTypes)
            {
                if (!Parts.Any(needed.IsInstanceOfType)) Add(needed);
            }
            var part = (Component)Activator.CreateInstance(type);
            part.gameObject = this;
            Parts.Add(part);
            StandIn.Call(part, "Awake");
            return part;
        }
    }

    /// <summary>The player loop. It is no part of Unity's API.</summary>
    public static class StandIn
    {
        public static string Shown = "", Clicked;

        public static IEnumerable<GameObject> Objects => GameObject.All;

        internal static void Call(Component part, string message, params object[] args) =>
            part.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(part, args);

        public static void Send(string message, params object[] args) => GameObject.All.SelectMany(o => o.Parts)
            .OrderBy(p => p.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0).ToList()
                .ForEach(p => Call(p, message, args));
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
    }

    public class MonoBehaviour : Component { }

    public sealed class Transform : Component
    {
        public Vector3 position { get; set; }
        public Vector3 localScale { get; set; }
        public Quaternion rotation { get; set; }
    }

    public sealed class Camera : Component
    {
        public static Camera main => null;
        public Ray ScreenPointToRay(Vector3 pixel) =>
            new Ray { origin = transform.position, direction = new Vector3(0, -1, 0) };
    }

    public sealed class Light : Component { public LightType type { get; set; } }
    public sealed class Renderer : Component { public void SetPropertyBlock(MaterialPropertyBlock block) { } }
    public sealed class MaterialPropertyBlock { public void SetColor(string name, Color value) { } }

    public sealed class RequireComponent : Attribute
    {
        internal readonly Type[] Types;
        public RequireComponent(Type first) => Types = new[] { first };
        public RequireComponent(Type first, Type second) => Types = new[] { first, second };
    }

    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;
        public int order { get; }
    }

    public enum PrimitiveType { Capsule, Cylinder, Cube }
    public enum LightType { Directional }
    public enum EventType { Repaint, KeyDown, KeyUp, MouseDown, MouseUp }
    public enum KeyCode { None, A, C, D, S, W, X, Z, Space, Alpha1, Alpha2, Alpha3, Mouse0 }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public static Vector3 zero => default;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);
    }

    public struct Ray
    {
        public Vector3 origin { get; set; }
        public Vector3 direction { get; set; }
        public Vector3 GetPoint(float distance) => origin + direction * distance;
    }

    public struct Quaternion { public static Quaternion LookRotation(Vector3 forward) => default; }
    public struct Rect { public Rect(float x, float y, float width, float height) { } }

    public struct Color
    {
        public Color(float r, float g, float b) { }
        public static Color operator *(Color c, float k) => c;
    }

    public sealed class Event
    {
        public static Event current { get; set; } = new Event();
        public EventType type { get; set; }
        public KeyCode keyCode { get; set; }
        public Vector2 mousePosition { get; set; }
        public bool isMouse => type == EventType.MouseDown || type == EventType.MouseUp;
    }

    public static class Mathf
    {
        public static int RoundToInt(float v) => (int)Math.Round(v);
        public static float Min(float a, float b) => Math.Min(a, b);
    }

    public static class GUI
    {
        public static void Box(Rect where, string text) => StandIn.Shown = text;
        public static bool Button(Rect where, string text) => text == StandIn.Clicked;
        public static void Label(Rect where, string text) { }
    }

    public static class PlayerPrefs
    {
        static readonly Dictionary<string, string> values = new Dictionary<string, string>();

        public static bool HasKey(string key) => values.ContainsKey(key);
        public static string GetString(string key) => HasKey(key) ? values[key] : "";
        public static void SetString(string key, string value) => values[key] = value;
        public static void DeleteKey(string key) => values.Remove(key);
        public static void Save() { }
    }

    public static class Application { public static bool runInBackground { get; set; } }
    public static class Screen { public static int height => 720; }
    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);
        public static void LogError(object message) => Console.Error.WriteLine(message);
    }

    public static class Time
    {
        static readonly System.Diagnostics.Stopwatch watch = System.Diagnostics.Stopwatch.StartNew();
        public static double realtimeSinceStartupAsDouble => watch.Elapsed.TotalSeconds;
    }
}
