package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/pprof"
	"time"

	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport/quic"
)

// A trial over real QUIC runs this program twice more, as the server and as
// the load. Each is told the setup, and then a number of clients at a time, to
// which it answers with a sample.

// setup is what a trial runs.
type setup struct {
	Datagrams bool
	// Replay puts replayers in place of real clients, and Scripts is what they play.
	Replay  bool
	Scripts []script
	// Bare, if set, puts plain quic-go in place of the server and its clients.
	Bare *traffic
	address
}

// address is the server's answer. Its Certificate is a pin, or for Bare, the whole.
type address struct{ Addr, Certificate string }

// traffic is what one client exchanges with the server. Sizes are means.
type traffic struct {
	Command, Snapshot, Events int
	// EventShare is the part of the snapshots that come with events.
	EventShare float64
}

// sample is one process's totals.
type sample struct {
	At, CPU time.Duration

	// Of the server.
	Server   server.Stats
	Listener quic.ListenerStats

	// Of the load. Due is how many snapshots the server has numbered.
	Commands, Snapshots, Events flow
	Due                         uint64
}

// role is a running server or load.
type role interface {
	// sample first grows to a number of clients.
	sample(clients int) (sample, error)
}

func play(name string) error {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	if name == "frames" {
		return takeFrames(in, out)
	}
	if name == "scenes" {
		return hostScenes(os.Stdin, out)
	}
	var s setup
	if err := in.Decode(&s); err != nil {
		return err
	}
	var r role
	var err error
	switch {
	case name == "load":
		r, err = newLoad(s)
	case s.Bare != nil:
		r, err = serveBare(&s)
	default:
		r, err = serve(&s)
	}
	if err != nil {
		return err
	}
	if prefix := os.Getenv("AFTERBLOW_PROFILE"); prefix != "" && s.Bare == nil {
		f, err := os.Create(fmt.Sprintf("%s%s.prof", prefix, name))
		if err != nil {
			return err
		}
		defer f.Close()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	began := time.Now()
	for err = out.Encode(s.address); err == nil; {
		var clients int
		if err := in.Decode(&clients); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var now sample
		if now, err = r.sample(clients); err == nil {
			now.At, now.CPU = time.Since(began), cpuTime()
			err = out.Encode(now)
		}
	}
	return err
}
