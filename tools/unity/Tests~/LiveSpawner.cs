using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Tickhold.Games;
using UnityEngine;
using static Tickhold.Tests.Check;

namespace Tickhold.Tests
{
    /// <summary>Prefabs, pools and callbacks, on the stand-ins, against the real server.</summary>
    static class LiveSpawner
    {
        sealed class Tally
        {
            public int Copies, Spawns, Despawns, Peak;
        }

        sealed class OrbView : RowBehaviour<Drift.Orb>
        {
            public Tally Tally;
            uint spawnedAs;

            void Awake()
            {
                Tally.Copies++;
                That(Row.ID != 0, "a copy has its row when it wakes");
            }

            protected override void OnSpawn()
            {
                That(spawnedAs == 0 && gameObject.activeInHierarchy, "a spawn takes an idle copy, and activates it");
                spawnedAs = Row.ID;
                Tally.Spawns++;
                Tally.Peak = Math.Max(Tally.Peak, Tally.Spawns - Tally.Despawns);
            }

            protected override void OnDraw()
            {
                That(spawnedAs == Row.ID, "a copy draws the row that it was spawned for");
                transform.position = Row.Pos.ToWorld();
            }

            protected override void OnDespawn()
            {
                That(spawnedAs == Row.ID, "a despawn has the row of its spawn");
                spawnedAs = 0;
                Tally.Despawns++;
            }
        }

        sealed class ShipView : RowBehaviour<Drift.Ship>
        {
            public int Pings;
            public Action Drawing;

            protected override void OnChange(Drift.Ship before) => Pings += (int)(Row.Pings - before.Pings);
            protected override void OnDraw() => Drawing?.Invoke();
        }

        /// <summary>A ship that sees only the orbs near it.</summary>
        sealed class Flight
        {
            public readonly Tally Orbs = new Tally();
            public readonly TickholdSpawner Spawner = new GameObject("Game").AddComponent<TickholdSpawner>();
            public readonly TickholdClient Host;
            public Drift.State State;
            int heading = 1000;

            public Flight(int prewarm = 0)
            {
                Host = Spawner.GetComponent<TickholdClient>();
                Host.JoinOnStart = false;
                Host.Created += client => State = new Drift.State(client);
                OrbView orb = Prefab<OrbView>();
                orb.Tally = Orbs;
                Spawner.Prefabs.Add(new TablePrefab { Table = "Orbs", Prefab = orb.gameObject, Prewarm = prewarm });
                Spawner.Prefabs.Add(new TablePrefab { Table = "Ships", Prefab = Prefab<ShipView>().gameObject });
            }

            public ShipView Ship =>
                State.Ships.TryGetOwn(out var me) ? Spawner.Find("Ships", me.ID)?.GetComponent<ShipView>() : null;

            public void Join() => Host.Play(Server.Shared.Value.Open("drift", "{size: 10, sight: 3, orbs: 60, seats: 1}"));

            public void Frame()
            {
                if (State.Ships.TryGetOwn(out var me) && Math.Abs(me.Pos.X - 5000) > 3000) heading = me.Pos.X > 5000 ? -1000 : 1000;
                Host.Client?.SetInput(new Drift.Input { Thrust = new Vec3(heading, 0, 0) });
                StandIn.Frame();
            }

            public void FlyUntil(Func<bool> done, string what) => Until(() =>
            {
                Frame();
                Equal("", string.Join("; ", StandIn.Errors) + Host.Error, "the errors");
                return done();
            }, () => what);
        }

        static T Prefab<T>() where T : Component
        {
            var prefab = new GameObject(typeof(T).Name);
            prefab.SetActive(false);
            return prefab.AddComponent<T>();
        }

        static List<GameObject> Copies() => StandIn.Objects.Where(o => o.name == "OrbView(Clone)").ToList();

        [Test]
        static void RowsGetPooledObjectsAndCallbacks()
        {
            var f = new Flight();
            f.Join();
            f.FlyUntil(() =>
            {
                Equal(f.State.Orbs.Count, Copies().Count(o => o.activeInHierarchy), "the active copies");
                foreach (var orb in f.State.Orbs)
                {
                    Equal(orb.Pos, f.Spawner.Find("Orbs", orb.ID).transform.position.ToSpace(), "an orb's place");
                }
                return f.Orbs.Spawns >= f.Orbs.Peak + 5;
            }, "orbs come and go");
            Equal(f.Orbs.Peak, Copies().Count, "the copies that were made");
            Equal(f.Orbs.Peak, f.Orbs.Copies, "the copies that woke");
            That(f.Ship.IsLocalPlayer, "the ship is the player's");
            f.FlyUntil(() =>
            {
                f.Host.Client.SetInput(new Drift.Input { Ping = true });
                return f.Ship.Pings > 0;
            }, "a change comes with the row before it");

            ShipView ship = f.Ship;
            ship.Drawing = () => throw new Exception("the game's own fault");
            f.Frame();
            Equal("the game's own fault", StandIn.Errors.Single(), "what is logged");
            StandIn.Errors.Clear();
            ship.Drawing = f.Host.Close;
            f.Frame();
            Equal(f.Orbs.Spawns, f.Orbs.Despawns, "the despawns, once a callback has closed the client");
            ship.Drawing = null;

            Copies().ForEach(UnityEngine.Object.Destroy);
            f.Join();
            f.FlyUntil(() => f.Ship != null && f.State.Orbs.Count > 0, "the next match has objects, though idle ones were destroyed");
            That(ReferenceEquals(ship, f.Ship), "the next match uses the same pool");
            UnityEngine.Object.Destroy(f.Spawner);
            f.Frame();
            Equal(f.Orbs.Spawns, f.Orbs.Despawns, "the despawns, once the spawner is gone");
            Equal(0, Copies().Count, "the copies that it leaves");
            f.Host.Close();
        }

        [Test]
        static void AWrongEntryIsNamedAndTheRestSpawn()
        {
            var f = new Flight();
            GameObject mixed = Prefab<ShipView>().gameObject.AddComponent<OrbView>().gameObject;
            f.Spawner.Prefabs.Add(new TablePrefab { Prefab = mixed });
            f.Spawner.Prefabs.Add(new TablePrefab { Table = "Room" });
            f.Spawner.Prefabs.Add(new TablePrefab { Table = "Room", Prefab = new GameObject("Bare") });
            f.Spawner.Prefabs.Add(new TablePrefab { Table = "Room", Prefab = mixed });
            f.Join();
            string[] faults = { "table's name", "give it a prefab", "Bare needs a script", "differ in their row" };
            Equal(faults.Length, StandIn.Errors.Count, "the errors");
            for (int i = 0; i < faults.Length; i++) That(StandIn.Errors[i].Contains(faults[i]), faults[i]);
            StandIn.Errors.Clear();
            f.FlyUntil(() => f.Ship != null, "the ship spawns");

            f.Spawner.Prefabs.RemoveRange(2, faults.Length);
            f.Spawner.Prefabs[0].Table = "Orbz";
            f.Join();
            Until(() =>
            {
                f.Frame();
                return StandIn.Errors.Count > 0;
            }, () => "a table that the server lacks is logged");
            That(StandIn.Errors.Single().Contains("no table Orbz"), "the error names the table");
            f.Host.Close();
        }

        [Test]
        static void AFrameMakesNoGarbage()
        {
            var f = new Flight(prewarm: 60);
            f.Spawner.gameObject.AddComponent<NetworkOverlay>();
            f.Join();
            f.FlyUntil(() => f.Orbs.Despawns > 5 && StandIn.Shown.Exists(s => s.StartsWith("Playing")), "play begins");
            // A copy's first waking allocates, and so does the recovery after a stall. Garbage in play spoils every stretch.
            long bytes = 0;
            Until(() =>
            {
                int spawns = f.Orbs.Spawns;
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (double end = Now + 1.1; Now < end; Thread.Sleep(15)) f.Frame();
                bytes = GC.GetAllocatedBytesForCurrentThread() - before;
                return bytes == 0 && f.Orbs.Spawns > spawns;
            }, () => $"a second with spawns and two readings of the overlay allocates nothing, not {bytes} bytes");
            f.Host.Close();
        }
    }
}
