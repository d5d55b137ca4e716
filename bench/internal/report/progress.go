package report

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Progress follows a run: as a bar on a terminal, and elsewhere as a line for each trial.
type Progress struct {
	w         io.Writer
	bar       *progressbar.ProgressBar
	done, all int
	began     time.Time
}

// NewProgress starts to show a run of all trials, of which so many are left.
func NewProgress(w io.Writer, all, left int) *Progress {
	p := &Progress{w: w, done: all - left, all: all, began: time.Now()}
	if p.done > 0 {
		fmt.Fprintf(w, "Going on after %d of %d trials.\n", p.done, all)
	}
	if f, ok := w.(*os.File); ok && left > 0 && term.IsTerminal(int(f.Fd())) {
		p.bar = progressbar.NewOptions(left, progressbar.OptionSetWriter(w), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(20), progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionUseANSICodes(true))
	}
	return p
}

// Begin names the trial that has started.
func (p *Progress) Begin(name string) {
	if p.bar != nil {
		p.bar.Describe(fmt.Sprintf("%.44s", plain(name)))
	}
}

// End counts a trial.
func (p *Progress) End(name string) {
	p.done++
	if p.bar != nil {
		_ = p.bar.Add(1) // a terminal that has gone is no reason to stop
		return
	}
	fmt.Fprintf(p.w, "[%d/%d %v] %s\n", p.done, p.all, time.Since(p.began).Round(time.Second), plain(name))
}

// Close removes the bar.
func (p *Progress) Close() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
