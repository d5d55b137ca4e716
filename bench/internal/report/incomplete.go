package report

import (
	"fmt"

	"github.com/tickhold/tickhold/bench/internal/results"
)

// interrupted reports whether some trials neither finished nor failed.
func interrupted(r *results.Results) bool { return r.Done+len(r.Failures) < r.Trials }

// incomplete is what every form of a report says first if trials are missing. It is empty for a whole run.
func incomplete(r *results.Results) string {
	if r.Done >= r.Trials {
		return ""
	}
	cause := "the rest failed"
	if interrupted(r) {
		cause = "the run was stopped"
	}
	return fmt.Sprintf("INCOMPLETE: %d of %d trials finished, and %s. Figures and thresholds cover only those.", r.Done, r.Trials, cause)
}
