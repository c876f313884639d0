// Package batch is a UDP socket that is read on a period instead of on each
// packet. Waking a thread costs more than handling the packet that woke it.
package batch

import (
	"net"
	"sync"
	"time"
)

// Listen opens a UDP socket. On Linux, with a positive period, it is batched
// and records in delays how long its packets waited.
func Listen(addr string, schedule *Schedule, delays *Delays) (net.PacketConn, error) {
	conn, err := net.ListenPacket("udp", addr)
	if err != nil || schedule.Period <= 0 {
		return conn, err
	}
	return batched(conn.(*net.UDPConn), schedule, delays)
}

// Reporter is a socket from Listen that is batched, and so hidden from quic-go's own checks.
type Reporter interface{ Health() Health }

// Health has the bytes of buffer that the kernel granted, and counts the packets that could not be sent.
type Health struct {
	ReadBuffer, WriteBuffer int
	Unsent                  uint64
}

const delayStep = 100 * time.Microsecond

// Delays is a histogram of waits. It is safe from any goroutine.
type Delays struct {
	mu     sync.Mutex
	counts [1000]uint64 // by delayStep; the last also holds all that are longer
	total  float64      // nanoseconds
}

func (d *Delays) add(wait time.Duration) {
	wait = max(wait, 0) // the wall clock may have been set back
	d.mu.Lock()
	d.counts[min(wait/delayStep, time.Duration(len(d.counts)-1))]++
	d.total += float64(wait)
	d.mu.Unlock()
}

// Summary returns the mean, and the 99th percentile rounded up to 0.1 ms.
func (d *Delays) Summary() (mean, p99 time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var all, below uint64
	for _, n := range d.counts {
		all += n
	}
	if all == 0 {
		return 0, 0
	}
	for i := 0; below*100 < all*99; i++ {
		below += d.counts[i]
		p99 += delayStep
	}
	return time.Duration(d.total / float64(all)), p99
}
