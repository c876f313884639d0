// Package pace decides how much a connection may send. Real connections and
// simulated ones share it.
package pace

import "time"

// PacketSize fits an MTU of 1280 with the headers of IPv4 and UDP. QUIC counts its window in these.
const PacketSize = 1280 - 20 - 8

const (
	packetOverhead = 48 // header, tag, acknowledgement and frame

	// A loss cuts the congestion window to 0.7. Filling less than that leaves
	// room to go on sending while the packets in flight drain.
	windowShare = 0.65
	// quic-go widens the window only while all but three packets of it are full.
	windowSlack = 2.5 * PacketSize
	// No loss cuts it below two packets, so nearly all of that can be used.
	leastWindow = 1.9 * PacketSize

	// The pacer allows these, in bytes of payload a second, if the window has room
	// and the link is not starved: a route that has grown longer looks like a
	// queue at first.
	serverFloor, clientFloor = 128 * 64, 96 * 64
	// On a route so long that the least window cannot hold a round trip at the floor,
	// it has room once it holds this many, which allows for packets and a loss.
	floorRoom = 1.7
	// repayShare of the rate goes to a debt. All of it would leave a gap in the sends.
	repayShare = 0.3
	// blindRate is allowed where the congestion window cannot be seen.
	blindRate = 64_000

	// queueLimit is the standing queue that shows a link to be full. Four times the jitter is added. A growing
	// queue looks like jitter, so that is held to mostJitter, and averaged over about jitterRounds.
	queueLimit, mostJitter, jitterRounds = 10 * time.Millisecond, 20 * time.Millisecond, 16
	// A link is starved if, at the floor, its queue grows by so much or stays so long.
	starvedGrowth, starvedQueue = 40 * time.Millisecond, 250 * time.Millisecond
	// The ceiling starts at this much per round trip. QUIC's own first window
	// would put seconds of queue on a narrow link.
	firstWindow = 4 * PacketSize
	// The ceiling creeps up for this many rounds after a queue, and then climbs.
	creepRounds = 60
	// trialRounds is how long a rate must hold before the queue that it builds would show.
	trialRounds = 4
	// baseMemory is how long an RTT counts as that of the empty link.
	baseMemory = 3 * time.Second
	// outage is how long past a round trip a silent peer is still sent to.
	outage = 250 * time.Millisecond
)

// Path is what a sender knows of its link. Window is the congestion window in
// bytes, or zero where that cannot be seen.
type Path struct {
	// Deviation is of the RTT.
	RTT, LatestRTT, Deviation time.Duration
	BytesSent, BytesReceived  uint64
	Window                    int
}

// Pacer is a token bucket that fills at the lower of two rates: what the
// congestion window carries, and what builds no queue on the way. Reno alone
// would fill a router's buffer before it slowed down.
type Pacer struct {
	// Client says which end this is.
	Client bool
	// debt is what has been sent over budget. Both are bytes.
	tokens, debt float64
	filled       time.Time
	queued       uint64 // bytes given to Send since filled
	sent         uint64 // Path.BytesSent at filled

	received uint64    // Path.BytesReceived at filled
	asked    time.Time // of the first send since that last rose, or zero

	ceiling float64 // bytes a second
	calm    int     // rounds of climbing since a queue was seen
	tried   int     // rounds in a row that reached the ceiling
	// narrow is true once a queue has been seen, and starved while the link
	// cannot carry even the floor.
	narrow, starved bool
	// queue is the last round's, and floorQueue what it was a round trip after
	// floorReached, when slowing down to the floor began to show.
	queue, floorQueue time.Duration
	floorReached      time.Time

	round struct {
		start     time.Time
		sent      uint64        // Path.BytesSent at start
		deviation time.Duration // Path.Deviation at its lowest
		lowest    time.Duration // a minimum sees a queue through jitter
	}
	jitter    time.Duration    // the mean of the rounds' deviations
	base      [2]time.Duration // lowest RTT in this and the last baseMemory
	baseStart time.Time
	highest   time.Duration // of the rounds' lowest, since baseStart
}

func (p *Pacer) floor() float64 {
	if p.Client {
		return clientFloor
	}
	return serverFloor
}

// Sent counts a message.
func (p *Pacer) Sent(bytes int) { p.queued += uint64(bytes) }

// Budget returns the bytes that may be sent now, by one who asks at an interval.
func (p *Pacer) Budget(now time.Time, interval time.Duration, path Path) int {
	rate, least := float64(blindRate), int(p.floor()*interval.Seconds())
	if path.Window > 0 {
		window := float64(path.Window)
		rate = max(windowShare*window, window-windowSlack, leastWindow) / max(path.RTT, time.Millisecond).Seconds()
		p.watchQueue(now, path, rate)
		if flight := p.floor() * path.RTT.Seconds(); flight > leastWindow && window < floorRoom*flight {
			// What the window cannot take would leave in bursts, between long gaps.
			least = 0
		}
		if rate = min(rate, p.ceiling); p.starved {
			rate, least = p.ceiling, 0
		}
	}
	// A client goes on sending, which tells its server at once that the link is back.
	cutOff := !p.Client && p.cutOff(now, path)
	// What really left includes retransmissions and acknowledgements. Debt is
	// bounded, so that a long ordered transfer is soon forgotten.
	p.tokens -= float64(max(p.queued, path.BytesSent-p.sent))
	p.tokens, p.debt = max(p.tokens, 0), min(p.debt-min(p.tokens, 0), rate/4)
	fill := rate * now.Sub(p.filled).Seconds()
	repaid := min(p.debt, repayShare*fill)
	p.tokens, p.debt = min(p.tokens+fill-repaid, max(2*rate*interval.Seconds(), PacketSize)), p.debt-repaid
	p.filled, p.queued, p.sent = now, 0, path.BytesSent
	if cutOff {
		return 0
	}
	return max(least, int(p.tokens*(1-float64(packetOverhead)/PacketSize))-packetOverhead)
}

// cutOff reports whether the link seems to be down. Whatever was put on a stream
// meanwhile would be resent when it came back, however old it had grown.
func (p *Pacer) cutOff(now time.Time, path Path) bool {
	if path.BytesReceived != p.received {
		p.received, p.asked = path.BytesReceived, time.Time{}
	} else if p.asked.IsZero() && p.queued > 0 {
		p.asked = now
	}
	return !p.asked.IsZero() && now.Sub(p.asked) > path.RTT+outage
}

func (p *Pacer) restart(rtt time.Duration) {
	p.ceiling = max(p.ceiling, firstWindow/max(rtt, time.Millisecond).Seconds(), 2*p.floor())
	p.calm, p.narrow, p.starved = creepRounds, false, false
}

// watchQueue moves the ceiling once per round trip.
func (p *Pacer) watchQueue(now time.Time, path Path, windowRate float64) {
	r := &p.round
	if r.start.IsZero() {
		r.start, r.sent, r.lowest, r.deviation = now, path.BytesSent, path.LatestRTT, path.Deviation
		p.base, p.baseStart = [2]time.Duration{path.LatestRTT, path.LatestRTT}, now
		p.jitter = mostJitter / 4 // until it is known
		p.restart(path.RTT)
	}
	r.lowest, r.deviation = min(r.lowest, path.LatestRTT), min(r.deviation, path.Deviation, mostJitter)
	elapsed := now.Sub(r.start)
	if elapsed < max(min(p.base[0], p.base[1])/2, 100*time.Millisecond) {
		return
	}
	if now.Sub(p.baseStart) > baseMemory {
		p.forget(now, path)
	}
	p.highest = max(p.highest, r.lowest)
	p.base[0] = min(p.base[0], r.lowest)
	queue, sent := r.lowest-min(p.base[0], p.base[1]), float64(path.BytesSent-r.sent)/elapsed.Seconds()
	if p.jitter += (r.deviation - p.jitter) / jitterRounds; queue <= queueLimit+4*p.jitter {
		p.raise(sent, windowRate)
	} else if draining := p.calm == 0 && queue < p.queue-queueLimit; !draining {
		p.lower(now, queue, sent)
	}
	p.queue = queue
	r.start, r.sent, r.lowest, r.deviation = now, path.BytesSent, path.LatestRTT, path.Deviation
}

// forget starts a new baseMemory. An RTT that has risen and holds level is that of a
// longer route. One that moves on a starved link is a queue, however slowly it drains.
func (p *Pacer) forget(now time.Time, path Path) {
	r, last := &p.round, p.base[0]
	margin, lowest := 2*queueLimit+2*p.jitter, min(p.base[0], r.lowest)
	switch {
	case lowest-p.base[1] <= margin:
	case p.starved && p.highest-lowest > margin:
		last = p.base[1]
	default:
		p.restart(path.RTT)
	}
	p.base, p.baseStart, p.highest = [2]time.Duration{r.lowest, last}, now, 0
}

func (p *Pacer) lower(now time.Time, queue time.Duration, sent float64) {
	if p.calm > 0 && !p.starved {
		p.ceiling = sent
	}
	if p.ceiling > p.floor() {
		p.floorReached = now
	}
	if now.Sub(p.floorReached) < p.round.lowest {
		p.floorQueue = queue
	} else if queue > min(p.floorQueue+starvedGrowth, starvedQueue) {
		p.starved = true
	}
	if p.calm, p.narrow = 0, true; p.starved {
		p.ceiling = max(0.9*p.ceiling, p.floor()/2)
	} else {
		p.ceiling = max(0.9*min(p.ceiling, sent), p.floor())
	}
}

func (p *Pacer) raise(sent, windowRate float64) {
	// A ceiling that rose untried would let the next burst overshoot the link.
	// Until a queue is seen, it is enough that the window would have let it be tried.
	if p.tried++; sent < 0.85*p.ceiling && (p.narrow || windowRate < p.ceiling) {
		p.tried = 0
	}
	if p.calm == 0 || p.tried >= trialRounds {
		p.calm++
	}
	switch {
	case p.tried < trialRounds:
	case p.calm < creepRounds && p.ceiling > p.floor():
		p.ceiling *= 1.01
	default:
		p.ceiling = min(p.ceiling*1.03, 1e9)
	}
	// With their packets, messages at the floor take about this much.
	p.starved = p.starved && p.ceiling < 1.75*p.floor()
}
