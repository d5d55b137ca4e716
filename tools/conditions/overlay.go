package conditions

import (
	"errors"

	"github.com/tickhold/tickhold/sim/settings"
	"github.com/tickhold/tickhold/transport/link"
)

// ReadOverlay reads the keys of one change, as YAML or JSON, to be laid over a link that runs.
func ReadOverlay(file settings.File) (link.Overlay, error) {
	var s State
	if err := settings.Read(&s, file); err != nil {
		return link.Overlay{}, err
	}
	if s.traced() {
		return link.Overlay{}, errors.New("a trace can be given only when the link starts")
	}
	return link.Overlay{Up: s.overUp, Down: s.overDown}, nil
}

func (s *State) overUp(p link.Profile) link.Profile {
	s.apply(&p, new(link.Profile))
	return p
}

func (s *State) overDown(p link.Profile) link.Profile {
	s.apply(new(link.Profile), &p)
	return p
}
