package simlink

import (
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/transport"
)

// offer sends up to 24 kB a second for two minutes, as its budget allows. It returns the bytes that arrived
// in a second, and by how much nine in ten of the messages were at most later than half the link's RTT.
func offer(seed uint64, link transport.Link, sendsPerSecond int) (rate int, late time.Duration) {
	const seconds = 120
	clock, interval := NewClock(), time.Second/time.Duration(sendsPerSecond)
	server, client := Pair(clock, seed, link)
	server.UseWindow(false)
	data, delays := make([]byte, 24_000/sendsPerSecond), []time.Duration(nil)
	for range seconds * sendsPerSecond {
		if size := min(server.Budget(interval), len(data)); size >= 8 {
			binary.BigEndian.PutUint64(data, uint64(clock.now))
			server.Send(transport.Latest, data[:size])
		}
		clock.Advance(interval)
		for m, ok := client.Receive(); ok; m, ok = client.Receive() {
			rate, delays = rate+len(m.Data), append(delays, clock.now-m.Waited-time.Duration(binary.BigEndian.Uint64(m.Data)))
		}
	}
	slices.Sort(delays)
	return rate / seconds, delays[len(delays)*9/10] - link.RTT/2
}

func TestJitterIsNotTakenForAQueue(t *testing.T) {
	for _, sends := range []int{15, 30, 64} {
		for _, jitter := range []time.Duration{20 * ms, 40 * ms} {
			link := transport.Link{RTT: 150 * ms, Jitter: jitter}
			if rate, _ := offer(1, link, sends); rate < 23_000 {
				t.Errorf("at %d sends a second and %v of jitter, an open link carried %d B/s", sends, jitter, rate)
			}
			link.BytesPerSecond = 16_000
			if rate, late := offer(1, link, sends); rate < 11_000 || late > 120*ms {
				t.Errorf("at %d sends a second and %v of jitter, a narrow link carried %d B/s, %v late", sends, jitter, rate, late)
			}
		}
	}
}
