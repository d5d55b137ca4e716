package stored_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/internal/dev/stored"
	"github.com/tickhold/tickhold/tools/rig"
)

func TestLiveMatchesOfTheReleaseAreWatched30SecondsLate(t *testing.T) {
	upgrade(t, func(t *testing.T, u upgraded) {
		u.Lobby.Token = stored.APIKey
		for _, room := range []string{"live-moba", "live-domination"} {
			u.Connect(u.Add(room, api.Entrant{Spectator: true}), rig.PlayerOptions{})
		}
		u.Run(25 * time.Second)
		for _, spectator := range u.Players {
			if wait, _ := spectator.Waiting(); wait.Delay != 30*time.Second {
				t.Errorf("the spectator of %s is %v, and was told %+v", spectator.Seat().Room, spectator.Status(), wait)
			}
		}
		u.AwaitPlaying(10*time.Second, u.Players...)
	})
}
