package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tickhold/tickhold/bench/internal/rival"
	"github.com/tickhold/tickhold/bench/internal/scenario"
)

// admitRivals finds the programs that a scenario names, and leaves ENet out if it cannot be built.
func (r *runner) admitRivals(ctx context.Context) error {
	for i := range r.plan.Cells {
		if s := &r.plan.Cells[i].Setup; scenario.IsProgram(s.Carrier) {
			if err := r.admitProgram(s); err != nil {
				return fmt.Errorf("%s: %w", r.Scenario, err)
			}
		}
	}
	isENet := func(c scenario.Cell) bool { return c.Setup.Carrier == scenario.ENet }
	if !slices.ContainsFunc(r.plan.Cells, isENet) {
		return nil
	}
	scratch, err := os.MkdirTemp("", "tickhold-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if _, err := rival.BuildENet(ctx, scratch); err != nil {
		r.plan.Cells = slices.DeleteFunc(r.plan.Cells, isENet)
		if len(r.plan.Cells) == 0 {
			return fmt.Errorf("enet cannot run, since %w", err)
		}
		r.notes = append(r.notes, fmt.Sprintf("enet was left out, since %v", err))
	}
	return nil
}

// admitProgram lets a program run only if the user named it too, since a scenario may come from anyone.
func (r *runner) admitProgram(s *scenario.Setup) error {
	path := s.Carrier
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.Scenario), path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	program, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("carrier %q is not a program: there is no file %q", s.Carrier, path)
	}
	for _, name := range r.Allow {
		if allowed, err := os.Stat(name); err == nil && os.SameFile(program, allowed) {
			s.Carrier = path
			return nil
		}
	}
	return fmt.Errorf("it would run the program %q with your rights; if you trust that program, give its path with --allow", path)
}

// hashRival tells builds of a rival's program apart, so that an interrupted run does not go on with another's trials.
func hashRival(carrier string) (uint64, error) {
	if !scenario.IsProgram(carrier) {
		return 0, nil
	}
	return hashFile(carrier)
}
