package main

import (
	"fmt"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/transport"
)

// addedDelay is in virtual time, so it is the same on any machine.
func addedDelay() (figure, error) {
	r, err := workload.Harmless(transport.Link{RTT: 35 * time.Millisecond})
	if err == nil && (r.Corrections+r.Stalls > 0 || r.FrozenFrameShare+r.WaitingShare > 0) {
		err = fmt.Errorf("play on a clean link was not smooth: %+v", r)
	}
	return noted(r.AddedDelayMedian, "ms beyond a round trip of 35 ms, at 144 fps; p99 %.1f ms", r.AddedDelayP99), err
}
