using UnityEngine;

namespace Tickhold.Games
{
    /// <summary>
    /// Builds the camera, the map and the prefabs out of Unity's primitives. A game would make its prefabs in the editor.
    /// </summary>
    internal sealed class DominationScene
    {
        static readonly Vector3 eye = new Vector3(0, 28, -14);

        // A primitive's own material is magenta in a URP or HDRP build. What is in Resources is in every build.
        readonly Material material = new Material(Resources.Load<Shader>("TickholdFlat"));
        readonly GameObject prefabs = new GameObject("Prefabs");
        readonly Camera camera;
        GameObject ground;

        public DominationScene(TickholdSpawner spawner)
        {
            camera = Camera.main != null ? Camera.main : new GameObject("Camera").AddComponent<Camera>();
            camera.transform.rotation = Quaternion.LookRotation(Vector3.zero - eye);
            prefabs.SetActive(false);
            Offer(spawner, "Players", Player());
            Offer(spawner, "Points", Disc<PointView>());
            Offer(spawner, "Smokes", Disc<SmokeView>());
            Offer(spawner, "Traps", Disc<TrapView>());
        }

        // CreatePrimitive adds these, and code stripping keeps only the components that something names.
        [UnityEngine.Scripting.Preserve]
        static System.Type[] PrimitiveParts() => new[]
        {
            typeof(MeshFilter), typeof(MeshRenderer), typeof(BoxCollider), typeof(CapsuleCollider), typeof(SphereCollider),
        };

        public void Build(Json map)
        {
            if (ground != null) Object.Destroy(ground);
            ground = new GameObject("Map");
            int side = Axes.ToMillimetres(map["size"].Int);
            Block(new Box(default, new Vec2(side, side)), -1, 0, new Color(0.16f, 0.18f, 0.2f));
            foreach (Json wall in map["walls"].Items) Block(new Box(wall), 0, 2, new Color(0.45f, 0.45f, 0.5f));
        }

        public void Destroy()
        {
            if (ground != null) Object.Destroy(ground);
            Object.Destroy(prefabs);
            Object.Destroy(material);
        }

        public void LookAt(Vec2 place) => camera.transform.position = place.ToWorld() + eye;

        public Vec2 GroundUnder(Vector2 pixel)
        {
            Ray ray = camera.ScreenPointToRay(new Vector3(pixel.x, pixel.y, 0));
            return ray.GetPoint(-ray.origin.y / Mathf.Min(ray.direction.y, -0.01f)).ToGround();
        }

        // A prefab that was set in the inspector stands.
        static void Offer(TickholdSpawner spawner, string table, GameObject prefab)
        {
            if (spawner.Prefabs.Exists(entry => entry.Table == table)) return;
            spawner.Prefabs.Add(new TablePrefab { Table = table, Prefab = prefab, Prewarm = 8 });
        }

        GameObject Player()
        {
            var root = new GameObject("Player");
            root.transform.SetParent(prefabs.transform, false);
            PlayerView view = root.AddComponent<PlayerView>();
            view.Body = Make(PrimitiveType.Capsule, root);
            view.Tracer = Make(PrimitiveType.Cube, root);
            return root;
        }

        GameObject Disc<TView>() where TView : RowBehaviour =>
            Make(PrimitiveType.Cylinder, prefabs).gameObject.AddComponent<TView>().gameObject;

        void Block(Box box, float bottom, float top, Color colour)
        {
            Painted block = Make(PrimitiveType.Cube, ground);
            block.transform.localScale = (box.Max - box.Min).ToWorld(top - bottom);
            block.transform.position = (box.Min + box.Max).Scale(1, 2).ToWorld((bottom + top) / 2);
            block.Paint(colour);
        }

        Painted Make(PrimitiveType type, GameObject parent)
        {
            GameObject made = GameObject.CreatePrimitive(type);
            made.transform.SetParent(parent.transform, false);
            made.GetComponent<Renderer>().sharedMaterial = material;
            return made.AddComponent<Painted>();
        }
    }
}
