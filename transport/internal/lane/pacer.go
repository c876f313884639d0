package lane

import "time"

const (
	packetSize     = 1280
	packetOverhead = 48 // header, tag, acknowledgement and frame

	// A loss cuts the congestion window to 0.7. Filling less than that leaves
	// room to go on sending while the packets in flight drain.
	windowShare = 0.65
	// quic-go widens the window only while all but three packets of it are full.
	windowSlack = 2.5 * packetSize

	// The pacer allows these, in bytes of payload a second, whatever it sees: a
	// small window reopens only by being used, and a route that has grown longer
	// looks like a queue at first. A client cannot shrink its commands.
	serverFloor, clientFloor = 128 * 64, 160 * 64
	// blindRate is allowed where the congestion window cannot be seen.
	blindRate = 64_000

	// queueLimit is the standing queue that shows a link to be full.
	queueLimit = 10 * time.Millisecond
	// The ceiling starts at this much per round trip. QUIC's own first window
	// would put seconds of queue on a narrow link.
	firstWindow = 4 * packetSize
	// The ceiling creeps up for this many rounds after a queue, and then climbs.
	waryRounds = 60
	// baseMemory is how long an RTT counts as that of the empty link.
	baseMemory = 3 * time.Second
)

// pacer is a token bucket that fills at the lower of two rates: what the
// congestion window carries, and what builds no queue on the way. Reno alone
// would fill a router's buffer before it slowed down.
type pacer struct {
	floor  float64
	tokens float64 // bytes; negative after a message that was over budget
	filled time.Time
	queued uint64 // bytes given to Send since filled
	sent   uint64 // Path.BytesSent at filled

	ceiling float64 // bytes a second
	calm    int     // rounds since a queue was seen
	round   struct {
		start  time.Time
		sent   uint64        // Path.BytesSent at start
		jitter time.Duration // Path.Deviation at its lowest, since a growing queue adds to it
		lowest time.Duration // a minimum sees a queue through jitter
	}
	base      [2]time.Duration // lowest RTT in this and the last baseMemory
	baseStart time.Time
}

func (p *pacer) budget(now time.Time, interval time.Duration, path Path) int {
	rate := float64(blindRate)
	if path.Window > 0 {
		window := float64(path.Window)
		rate = max(windowShare*window, window-windowSlack) / max(path.RTT, time.Millisecond).Seconds()
		p.watchQueue(now, path)
		rate = min(rate, p.ceiling)
	}
	// What really left includes retransmissions and acknowledgements. Debt is
	// bounded, so that a long ordered transfer is soon forgotten.
	p.tokens -= float64(max(p.queued, path.BytesSent-p.sent))
	p.tokens = max(p.tokens, -rate/4) + rate*now.Sub(p.filled).Seconds()
	p.tokens = min(p.tokens, max(2*rate*interval.Seconds(), packetSize))
	p.filled, p.queued, p.sent = now, 0, path.BytesSent
	return max(int(p.floor*interval.Seconds()), int(p.tokens*(1-float64(packetOverhead)/packetSize))-packetOverhead)
}

func (p *pacer) restart(rtt time.Duration) {
	p.ceiling = max(p.ceiling, firstWindow/max(rtt, time.Millisecond).Seconds(), 2*p.floor)
	p.calm = waryRounds
}

// watchQueue moves the ceiling once per round trip.
func (p *pacer) watchQueue(now time.Time, path Path) {
	r := &p.round
	if r.start.IsZero() {
		r.start, r.sent, r.lowest, r.jitter = now, path.BytesSent, path.LatestRTT, path.Deviation
		p.base, p.baseStart = [2]time.Duration{path.LatestRTT, path.LatestRTT}, now
		p.restart(path.RTT)
	}
	r.lowest, r.jitter = min(r.lowest, path.LatestRTT), min(r.jitter, path.Deviation)
	elapsed := now.Sub(r.start)
	if elapsed < max(min(p.base[0], p.base[1])/2, 100*time.Millisecond) {
		return
	}
	if now.Sub(p.baseStart) > baseMemory {
		if min(p.base[0], r.lowest)-p.base[1] > 2*queueLimit+2*r.jitter {
			p.restart(path.RTT) // it was no queue, since slowing down did not drain it
		}
		p.base, p.baseStart = [2]time.Duration{r.lowest, p.base[0]}, now
	}
	p.base[0] = min(p.base[0], r.lowest)
	base := min(p.base[0], p.base[1])
	switch {
	case r.lowest-base > queueLimit+2*r.jitter:
		sent := float64(path.BytesSent-r.sent) / elapsed.Seconds()
		if p.calm > 0 {
			p.ceiling = sent
		}
		p.ceiling, p.calm = max(0.9*min(p.ceiling, sent), p.floor), 0
	case p.calm < waryRounds:
		p.ceiling *= 1.01
		p.calm++
	default:
		p.ceiling = min(p.ceiling*1.03, 1e9)
	}
	r.start, r.sent, r.lowest, r.jitter = now, path.BytesSent, path.LatestRTT, path.Deviation
}
