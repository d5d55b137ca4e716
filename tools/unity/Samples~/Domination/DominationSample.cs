using System.Collections.Generic;
using UnityEngine;

namespace Tickhold.Games
{
    /// <summary>A whole Team Domination client. Put it on an empty GameObject, start a server, and press Play.</summary>
    [RequireComponent(typeof(TickholdClient), typeof(NetworkOverlay))]
    public sealed class DominationSample : MonoBehaviour
    {
        const string Help = "WASD move, mouse aims and fires, 1 2 3 abilities, Z X C role, Space respawn";

        readonly HashSet<KeyCode> held = new HashSet<KeyCode>();
        TickholdClient host;
        Client client;
        Domination.State state;
        DominationScene scene;
        Vector2 mouse;
        string score = "", news = "";

        void Awake()
        {
            host = GetComponent<TickholdClient>();
            host.Game = "domination";
            host.Created += Begin;
        }

        void Begin(Client created)
        {
            (client, state) = (created, new Domination.State(created));
            state.Predict(map => new DominationRules(map).Move);
            client.Synced += recovery =>
            {
                scene ??= new DominationScene(client.Match.Content, state);
                if (recovery.Step == Step.Forced) news = "The game's state had to be replaced";
            };
            state.Globals.Changed += (_, g) =>
                score = $"{g.Left / 60}:{g.Left % 60:00}   blue {g.Score[0]}   red {g.Score[1]}" +
                    (g.Teams > 2 ? $"   green {g.Score[2]}" : "");
            client.On<Domination.Kill>((kill, _) => news = $"{Name(kill.Killer)} defeated {Name(kill.Victim)}");
            client.Ended += result => news = $"The match is over, by {result["reason"].Text}";
        }

        string Name(int seat)
        {
            foreach (Json member in client.Match.Roster.Items)
            {
                if (member["seat"].Int == seat) return member["name"].Text;
            }
            return "Someone";
        }

        void Update()
        {
            if (scene == null || !state.Players.TryGetOwn(out Domination.Player me)) return;
            client.SetInput(new Domination.Input
            {
                Move = new Vec2(Axis(KeyCode.A, KeyCode.D), Axis(KeyCode.S, KeyCode.W)),
                Aim = scene.GroundUnder(mouse) - me.Pos,
                Fire = held.Contains(KeyCode.Mouse0),
                Respawn = held.Contains(KeyCode.Space),
                Ability = held.Contains(KeyCode.Alpha1) ? 1u : held.Contains(KeyCode.Alpha2) ? 2u :
                    held.Contains(KeyCode.Alpha3) ? 3u : 0,
            });
        }

        int Axis(KeyCode less, KeyCode more) => (held.Contains(more) ? 1000 : 0) - (held.Contains(less) ? 1000 : 0);

        void LateUpdate()
        {
            if (scene != null && state.Players.TryGetOwn(out Domination.Player me)) scene.LookAt(me.Pos);
        }

        // Keys are read from the GUI's events, which a project has with either of Unity's input systems.
        void OnGUI()
        {
            Event e = Event.current;
            mouse = new Vector2(e.mousePosition.x, UnityEngine.Screen.height - e.mousePosition.y);
            KeyCode key = e.isMouse ? KeyCode.Mouse0 : e.keyCode;
            if (e.type == EventType.KeyUp || e.type == EventType.MouseUp) held.Remove(key);
            if ((e.type == EventType.KeyDown || e.type == EventType.MouseDown) && held.Add(key))
            {
                int role = key == KeyCode.Z ? 0 : key == KeyCode.X ? 1 : key == KeyCode.C ? 2 : -1;
                if (role >= 0) client?.Command(new Domination.PickRole { Role = (uint)role });
            }
            GUI.Label(new Rect(360, 8, 600, 24), score);
            GUI.Label(new Rect(360, 32, 600, 24), news);
            GUI.Label(new Rect(8, UnityEngine.Screen.height - 28, 800, 24), Help);
            if (host.GuestGone && GUI.Button(new Rect(360, 64, 400, 32), "Your guest account is gone. Make a new one"))
            {
                host.ForgetGuest();
                host.Join(new Search { Game = host.Game, Map = host.Map, Name = host.PlayerName });
            }
        }

        void OnApplicationFocus(bool focused) => held.Clear();
    }
}
