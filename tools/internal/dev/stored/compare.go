package stored

import (
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/server/api"
)

// Standing spells out what the first release kept of an account and of a match of its own. Two of them compare equal
// whatever fields the replies have gained since.
func Standing(a api.Account, m api.Match) string {
	var text strings.Builder
	fmt.Fprintln(&text, a.ID, a.Name, "guest", a.Guest, "consent", a.ReplayConsent != nil && *a.ReplayConsent, "points", a.Points)
	for _, r := range a.Ratings {
		fmt.Fprintln(&text, "rating", r.Game, r.Rating, r.Matches, r.Wins)
	}
	for _, q := range a.Quests {
		if q.Progress > 0 {
			fmt.Fprintln(&text, "quest", q.Game, q.ID, q.Progress, q.Done)
		}
	}
	fmt.Fprintln(&text, m.ID, m.Game, m.Map, m.State, m.Started.UTC(), m.Ended.UTC(), m.Seconds)
	fmt.Fprintln(&text, "rated", m.Rated, "winner", m.Winner, m.Reason, "replay", m.Replay)
	for _, p := range m.Players {
		fmt.Fprintln(&text, p.Name, p.Seat, p.Team, p.Left, p.Rank, p.Stats, p.Rating, p.RatingChange, p.Points)
	}
	// The facts are indented, and a reply is not.
	fmt.Fprintln(&text, strings.Join(strings.Fields(string(m.Report)), ""))
	return text.String()
}
