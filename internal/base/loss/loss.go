// Package loss decides which packets an imitated link loses.
package loss

import (
	"math"
	"time"
)

// Channel is one direction of a link. It is Gilbert's model in continuous time:
// the link is either up, or down and losing everything.
type Channel struct {
	down bool
	// last is when the last packet went.
	last time.Time
}

// Lost reports whether a packet is lost, on a link that is down for a share of the
// time, in spells of some mean length. With no length each packet takes its own
// chance. dice is uniform from 0 up to 1.
func (c *Channel) Lost(now time.Time, share float64, spell time.Duration, dice float64) bool {
	chance := share
	if spell > 0 && share > 0 && share < 1 {
		memory := math.Exp(-max(now.Sub(c.last), 0).Seconds() / (spell.Seconds() * (1 - share)))
		if chance = share * (1 - memory); c.down {
			chance += memory
		}
	}
	c.down, c.last = dice < chance, now
	return c.down
}
