package lane

import (
	"time"

	"github.com/afterblow/afterblow/transport"
)

const (
	packetSize     = 1280
	packetOverhead = 44 // header, tag, acknowledgement and frame
	frameOverhead  = 8  // of an ordered message that shares a packet

	// A loss cuts the congestion window to 0.7. Filling less than that leaves
	// room to go on sending while the packets in flight drain.
	windowShare = 0.65
	// quic-go widens the window only while all but three packets of it are full.
	windowSlack = 2.5 * packetSize

	// minRate carries 170 B at 64 Hz. The pacer allows it whatever it sees: a
	// window that small reopens only by being used, and what it holds back is
	// replaced in the outbox.
	minRate = 14_000
	// blindRate is allowed where the congestion window cannot be seen.
	blindRate = 64_000

	// queueLimit is the standing queue that shows a link to be full.
	queueLimit = 12 * time.Millisecond
	// baseMemory is how long an RTT counts as that of the empty link.
	baseMemory = 4 * time.Second
)

// pacer is a token bucket that fills at the lower of two rates: what the
// congestion window carries, and what builds no queue on the way. Reno alone
// would fill a router's buffer before it slowed down.
type pacer struct {
	tokens float64 // bytes; negative after a message that was over budget
	filled time.Time

	ceiling float64 // bytes a second; zero until a queue has been seen
	calm    int     // rounds since one was
	round   struct {
		start  time.Time
		sent   uint64        // Path.BytesSent at start
		lowest time.Duration // a minimum sees a queue through jitter
	}
	base      [2]time.Duration // lowest RTT in this and the last baseMemory
	baseStart time.Time
}

func (p *pacer) spend(how transport.Delivery, size int) {
	overhead := packetOverhead
	if how == transport.Ordered {
		overhead = frameOverhead
	}
	p.tokens -= float64(size + overhead + size/packetSize*packetOverhead)
}

func (p *pacer) budget(now time.Time, interval time.Duration, path Path) int {
	rate := float64(blindRate)
	if path.Window > 0 {
		window := float64(path.Window)
		rate = max(windowShare*window, window-windowSlack) / max(path.RTT, time.Millisecond).Seconds()
		if p.watchQueue(now, path); p.ceiling > 0 {
			rate = min(rate, p.ceiling)
		}
		rate = max(rate, minRate)
	}
	// Debt is bounded, since a long ordered transfer takes turns with the
	// latest lane and must not silence it.
	p.tokens = max(p.tokens, -rate/4) + rate*now.Sub(p.filled).Seconds()
	p.tokens = min(p.tokens, max(2*rate*interval.Seconds(), packetSize))
	p.filled = now
	return max(0, int(p.tokens*(1-float64(packetOverhead)/packetSize))-packetOverhead)
}

// watchQueue moves the ceiling once per round trip.
func (p *pacer) watchQueue(now time.Time, path Path) {
	r := &p.round
	if r.start.IsZero() {
		r.start, r.sent, r.lowest = now, path.BytesSent, path.LatestRTT
		p.base, p.baseStart = [2]time.Duration{path.LatestRTT, path.LatestRTT}, now
	}
	r.lowest = min(r.lowest, path.LatestRTT)
	elapsed := now.Sub(r.start)
	if elapsed < max(min(p.base[0], p.base[1])/2, 100*time.Millisecond) {
		return
	}
	if now.Sub(p.baseStart) > baseMemory {
		p.base, p.baseStart = [2]time.Duration{r.lowest, p.base[0]}, now
	}
	p.base[0] = min(p.base[0], r.lowest)
	base := min(p.base[0], p.base[1])
	switch {
	case r.lowest-base > queueLimit:
		sent := float64(path.BytesSent-r.sent) / elapsed.Seconds()
		if p.calm > 0 || p.ceiling == 0 {
			p.ceiling = sent
		}
		p.ceiling, p.calm = max(0.9*min(p.ceiling, sent), minRate), 0
	case p.calm < 30:
		p.ceiling *= 1.01
		p.calm++
	default:
		p.ceiling = min(p.ceiling*1.03, 1e9)
	}
	r.start, r.sent, r.lowest = now, path.BytesSent, path.LatestRTT
}
