using System;
using System.Collections.Generic;

namespace Tickhold
{
    // The way from a Join to an aligned view.
    public sealed partial class Client
    {
        // The three steps, and the last one twice more.
        const int MaxWelcomeFailures = 5;

        struct Joining
        {
            // It gathers what Welcomes have said since the client last played, so that a failed step loses none of it.
            public Recovery Report;
            public int Failures;
            // When the client last heard the server in play, and when it sent the latest Join.
            public double Lost, Asked;
            // Fresh is set until a new connection has played, and Played once any has.
            public bool Fresh, Played;
            // The latest Wait since that Join, and when the first and the latest came.
            public Wait? Wait;
            public double FirstTold, Told;
        }

        Joining join;
        uint epoch;
        byte[] declarationHash = Array.Empty<byte>(), contentHash = Array.Empty<byte>();
        Declaration game;
        Field phase;
        Receiver frames;
        Screen screen;

        void Resync(Step step)
        {
            dialler.Played(now);
            Ask(step);
        }

        void Ask(Step step)
        {
            (join.Report.Step, join.Asked) = (step, now);
            join.Wait = null;
            // If it cannot be sent, no Welcome comes, and the client dials again.
            connection.Send(true, builder.Join(step, epoch, arrived.Newest, nextEvent, declarationHash, contentHash));
            Enter(Status.Syncing);
        }

        void TakeWait(Span<byte> message)
        {
            try
            {
                Json said = Json.Parse(new FlatReader(message).Bytes(0));
                if (join.Wait == null) join.FirstTold = now;
                join.Told = now;
                join.Wait = new Wait { Delay = said["delay"].Long / 1000.0, Left = said["left"].Long / 1000.0 };
                // The server is there, so time spent waiting is not time spent failing to reach it.
                dialler.Played(now);
            }
            catch (FormatException)
            {
                // It counts as unsent: if no other comes, the client dials again.
            }
        }

        void Welcomed(Span<byte> message)
        {
            try
            {
                var w = new Welcome(message);
                Adopt(w);
                if (Failure != null) return;
                Replay(w.OpenBundle());
                if (Newest?.Tick != w.Tick) throw new FormatException("the bundle does not reach the room's tick");
                double answered = join.Wait == null ? now : join.FirstTold;
                clock.Start(w, now, answered - join.Asked);
                Aligned();
            }
            catch (MisfitException e)
            {
                Fail(Reason.Misfit, e.Message);
            }
            catch (FormatException e)
            {
                join.Failures++;
                if (join.Failures == MaxWelcomeFailures)
                {
                    Fail(Reason.Misbehaved, $"the server's state cannot be read: {e.Message}");
                }
                else Ask(join.Report.Step == Step.Bundle ? Step.Full : Step.Forced);
            }
        }

        // All is read before anything is changed, so that a Welcome which cannot be read leaves the client as it was.
        void Adopt(Welcome w)
        {
            if (w.Version != FlatWriter.Version)
            {
                throw new MisfitException($"the server speaks protocol {w.Version}, and this client {FlatWriter.Version}");
            }
            bool sameGame = game != null && w.DeclarationHash.AsSpan().SequenceEqual(declarationHash);
            bool sameMap = game != null && w.ContentHash.AsSpan().SequenceEqual(contentHash);
            Declaration declared = sameGame ? game : new Declaration(Json.Parse(Lz4.Unpack(w.Declaration)));
            Json content = sameMap ? Match.Content : Json.Parse(Lz4.Unpack(w.Content)), roster = Json.Parse(w.Roster);
            bool newRoster = Match != null && Match.Roster.ToString() != roster.ToString();
            if (!sameGame || w.TickRate != Match.TickRate) Allocate(declared, w.TickRate);
            (declarationHash, contentHash, Match) = (w.DeclarationHash, w.ContentHash, new Match(w, content, roster));
            if (epoch != 0 && epoch != w.Epoch) (join.Report.Restored, join.Report.RestoredTick) = (true, w.RestoredTick);
            join.Report.MissedEvents += (int)w.MissedEvents;
            stats.EventsLost += w.MissedEvents;
            (epoch, nextEvent, gap, dialler.Joined) = (w.Epoch, w.NextEvent, false, true);
            arrived = new Arrivals { Newest = w.Tick };
            frames.Reset();
            for (int i = 0; i < bound.Count && !(sameGame && sameMap); i++) Bind(bound[i]);
            if (newRoster) Hooks.Raise(RosterChanged, roster);
        }

        void Allocate(Declaration declared, int tickRate)
        {
            game = declared;
            var pool = new ViewPool(game, tickRate);
            (frames, screen, inputs) = (new Receiver(pool, tickRate), new Screen(pool), new Inputs(game.Input, tickRate));
            phase = game.Find("Room")?.Index == 0 ? game.Tables[0].Row.Find("Phase") : null;
            eventWords ??= new uint[Record.MaxWords];
            paired.Clear();
        }

        void Replay(List<byte[]> bundle)
        {
            join.Report.Frames = 0;
            foreach (byte[] message in bundle)
            {
                if ((Kind)message[0] == Kind.Events && !TakeEvents(message))
                {
                    throw new FormatException("its events are malformed");
                }
                if ((Kind)message[0] != Kind.Frame) continue;
                Outcome outcome = Apply(message, join.Report.Step == Step.Forced, out _);
                if (outcome != Outcome.Applied) throw new FormatException($"a frame of the bundle failed: {outcome}");
                stats.Replayed++;
                join.Report.Frames++;
            }
        }

        void Aligned()
        {
            if (Failure != null) return;
            Recovery report = join.Report;
            if (join.Played)
            {
                report.Away = now - join.Lost;
                stats.Recoveries++;
                if (join.Fresh) stats.Reconnects++;
            }
            if (report.Step == Step.Forced) stats.Forced++;
            (join, arrived.At, speakAt) = (new Joining { Played = true }, now, now);
            inputs.Reset(arrived.Newest);
            prediction?.Reset();
            screen.Clear();
            Show();
            Enter(Status.Playing);
            Hooks.Raise(Synced, report);
            if (leaving) Leave();
        }
    }
}
