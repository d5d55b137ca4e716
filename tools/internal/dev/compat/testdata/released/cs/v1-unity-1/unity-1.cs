using Tickhold;
using Tickhold.Games;
using UnityEngine;

public class Walker : MonoBehaviour
{
    TickholdClient host;

    void Awake()
    {
        host = GetComponent<TickholdClient>();
        host.Game = "domination";
        host.Created += client =>
        {
            var state = new Domination.State(client);
            state.Predict(map => new DominationRules(map).Move);
            state.Players.Mirror(p => GameObject.CreatePrimitive(PrimitiveType.Capsule), p => p.Pos.ToWorld(1));
            client.On<Domination.Kill>((kill, when) => Debug.Log($"seat {kill.Victim} died"));
        };
    }

    void Update() => host.Client?.SetInput(new Domination.Input { Move = new Vec2(1000, 0) });
}
