package page

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// Lab is what a page may change, and look into.
type Lab struct {
	// Link is the impairment that the clients were dialled with.
	Link *transport.Impairment
	// Shots must watch the server too, if it is in this process.
	Shots *Casebook
	// SetRewind is nil if the server is elsewhere.
	SetRewind func(systems.RewindMode)
}

var modeNames = []string{systems.EveryNth: "nth", systems.OnDemand: "ondemand", systems.Capsule: "capsule", systems.NoRewind: "off"}

func modeName(mode systems.RewindMode) string {
	if int(mode) >= len(modeNames) {
		return ""
	}
	return modeNames[mode]
}

func (l *Lab) link() link {
	now := l.Link.Link()
	return link{RTT: milliseconds(now.RTT), Jitter: milliseconds(now.Jitter), Loss: 100 * now.Loss}
}

// adjust holds a link to the ranges of the page's sliders.
func (l *Lab) adjust(r *request) {
	if to := r.Link; to != nil {
		within := func(v, most float64) float64 { return min(max(v, 0), most) }
		const ms = float64(time.Millisecond)
		l.Link.SetLink(transport.Link{
			RTT: time.Duration(within(to.RTT, 400) * ms), Jitter: time.Duration(within(to.Jitter, 100) * ms), Loss: within(to.Loss, 20) / 100,
		})
	}
	if mode := slices.Index(modeNames, r.Rewind); mode >= 0 && l.SetRewind != nil {
		l.SetRewind(systems.RewindMode(mode))
	}
}
