package scenario

import "github.com/tickhold/tickhold/sim/settings"

// Published is what others have published for the same workload. The bench shows it, and neither measures nor judges it.
type Published struct {
	// Source credits them, and says how they measured.
	Source string `json:"source" required:"true"`
	// Figure is the bench's figure that theirs compare with.
	Figure string   `json:"figure" required:"true"`
	Names  []string `json:"names" required:"true" range:"1..20"`
	Rows   []Quoted `json:"rows" required:"true" range:"1..2000"`
}

// Quoted holds a value for each of the names, for the rows that have the labels of Where.
type Quoted struct {
	Where  Labels    `json:"where"`
	Values []float64 `json:"values"`
}

func (pub *Published) verify(p *settings.Problems) {
	for i := range pub.Rows {
		if row := &pub.Rows[i]; len(row.Values) != len(pub.Names) {
			p.At(row, "there are %d values for %d names", len(row.Values), len(pub.Names))
		}
	}
}
