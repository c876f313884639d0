package simlink

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/transport"
)

const ms = time.Millisecond

var poor = transport.Link{RTT: 100 * ms, Jitter: 40 * ms, Loss: 0.2}

// run sends 1,000 numbered messages and returns the numbers as they arrived.
func run(seed uint64, link transport.Link, how transport.Delivery) (got []int) {
	clock := NewClock()
	a, b := Pair(clock, seed, link)
	for i := range 1500 {
		if i < 1000 {
			a.Send(how, binary.BigEndian.AppendUint16(nil, uint16(i)))
		}
		clock.Advance(10 * ms)
		for m, ok := b.Receive(); ok; m, ok = b.Receive() {
			got = append(got, int(binary.BigEndian.Uint16(m.Data)))
		}
	}
	return got
}

func TestEachDeliveryKeepsItsPromise(t *testing.T) {
	if got := run(1, poor, transport.Ordered); len(got) != 1000 || !slices.IsSorted(got) {
		t.Errorf("Ordered: %d arrived, in order: %v", len(got), slices.IsSorted(got))
	}
	if got := run(1, poor, transport.Unordered); len(got) != 1000 || slices.IsSorted(got) {
		t.Errorf("Unordered: %d arrived, in order: %v", len(got), slices.IsSorted(got))
	}
	if n := len(run(1, poor, transport.Latest)); n < 750 || n > 850 {
		t.Errorf("Latest: %d of 1000 arrived at 20%% loss", n)
	}
	if n := len(run(1, transport.Link{Duplicate: 0.5}, transport.Datagram)); n < 1400 || n > 1600 {
		t.Errorf("Datagram: %d arrived when half are doubled", n)
	}
}

func TestSeedDecidesTheRun(t *testing.T) {
	first := run(7, poor, transport.Unordered)
	if !slices.Equal(first, run(7, poor, transport.Unordered)) || slices.Equal(first, run(8, poor, transport.Unordered)) {
		t.Error("runs must be equal exactly when their seeds are")
	}
}

func TestTimersRunInTimeThenCreationOrder(t *testing.T) {
	clock, got := NewClock(), ""
	start := clock.Now()
	clock.Every(3*ms, func() bool { got += "a"; return true })
	clock.Every(2*ms, func() bool { got += "b"; return clock.Now().Sub(start) < 6*ms })
	clock.Advance(5 * ms)
	clock.Advance(7 * ms)
	if got != "bababaa" {
		t.Errorf("timers ran as %q", got)
	}
}

func TestCloseFollowsAFilteredOrderedMessage(t *testing.T) {
	clock := NewClock()
	a, b := Pair(clock, 1, transport.Link{RTT: 100 * ms})
	a.Filter = func(transport.Delivery, []byte) bool { return true }
	a.Send(transport.Ordered, []byte("bye"))
	a.Close(70, "kicked")
	clock.Advance(150 * ms)
	if _, ok := b.Receive(); ok || b.Err() != nil {
		t.Fatal("something arrived before the retransmission could")
	}
	clock.Advance(50 * ms)
	var closed *transport.CloseError
	if !errors.As(b.Err(), &closed) || *closed != (transport.CloseError{Code: 70, Reason: "kicked", Remote: true}) {
		t.Errorf("Err is %v", b.Err())
	}
	if m, _ := b.Receive(); string(m.Data) != "bye" {
		t.Errorf("received %q", m.Data)
	}
}

func TestOnlyALongOutageTimesOut(t *testing.T) {
	clock := NewClock()
	a, b := Pair(clock, 1, transport.Link{Loss: 1})
	a.Send(transport.Ordered, nil)
	clock.Advance(IdleTimeout - ms)
	a.SetLink(transport.Link{})
	clock.Advance(time.Second)
	if _, ok := b.Receive(); !ok || b.Err() != nil {
		t.Fatalf("after a short outage: received %v, error %v", ok, b.Err())
	}
	a.SetLink(transport.Link{Loss: 1})
	clock.Advance(IdleTimeout)
	var closed *transport.CloseError
	if !errors.As(b.Err(), &closed) || closed.Code != transport.TimedOut {
		t.Errorf("Err is %v", b.Err())
	}
}

func TestBudgetFillsANarrowLinkWithoutQueueing(t *testing.T) {
	clock := NewClock()
	a, b := Pair(clock, 1, transport.Link{BytesPerSecond: 20_000})
	data := make([]byte, 2000)
	for range 1000 {
		a.Send(transport.Latest, data[:min(a.Budget(10*ms), len(data))])
		clock.Advance(10 * ms)
	}
	if got, sent := b.Stats().BytesReceived, a.Stats().BytesSent; got < 195_000 || sent-got > 1500 {
		t.Errorf("in 10 s, %d bytes were sent and %d received", sent, got)
	}
}

func TestQueuesAreBounded(t *testing.T) {
	a, b := Pair(NewClock(), 1, transport.Link{})
	for i := range maxLatest + 9 {
		a.Send(transport.Latest, []byte{byte(i)})
	}
	if m, _ := b.Receive(); m.Data[0] != 9 {
		t.Errorf("the oldest message kept is %d", m.Data[0])
	}
	for range 5 {
		a.Send(transport.Ordered, make([]byte, maxMessage))
	}
	var closed *transport.CloseError
	if !errors.As(a.Err(), &closed) || closed.Code != transport.TooSlow {
		t.Errorf("Err is %v", a.Err())
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	clock := NewClock()
	a, b := Pair(clock, 1, poor)
	data := make([]byte, 230)
	clock.Every(10*ms, func() bool {
		a.Send(transport.Ordered, data[:20])
		a.Send(transport.Latest, data)
		for _, ok := b.Receive(); ok; _, ok = b.Receive() {
		}
		return true
	})
	clock.Advance(time.Minute)
	if n := testing.AllocsPerRun(100, func() { clock.Advance(time.Second) }); n != 0 {
		t.Errorf("%v allocations a second", n)
	}
}
