package main

import "time"

// trial is a server on one core and its load, over loopback.
type trial struct{ server, load *child }

func startTrial(s setup) (*trial, error) {
	var err error
	if s.Replay {
		if s.Scripts, err = scripts(); err != nil {
			return nil, err
		}
	}
	t := new(trial)
	if t.server, err = startRole(firstCore, "server"); err != nil {
		return nil, err
	}
	if t.load, err = startRole(otherCores, "load"); err != nil {
		t.server.stop()
		return nil, err
	}
	if err = t.server.ask(s, &s.address); err == nil {
		err = t.load.ask(s, &s.address)
	}
	if err != nil {
		t.stop()
		return nil, err
	}
	return t, nil
}

func (t *trial) stop() {
	t.load.stop()
	t.server.stop()
}

// stretch is the samples at the two ends of a time in which the clients stayed the same.
type stretch struct {
	clients      int
	server, load [2]sample
}

// run grows to a number of clients, lets them settle, and measures.
func (t *trial) run(clients int, warmUp, length time.Duration) (stretch, error) {
	s := stretch{clients: clients}
	for i, wait := range []time.Duration{0, warmUp, length} {
		time.Sleep(wait)
		end := max(i-1, 0)
		if err := t.server.ask(clients, &s.server[end]); err != nil {
			return s, err
		}
		if err := t.load.ask(clients, &s.load[end]); err != nil {
			return s, err
		}
	}
	return s, nil
}

// once runs a trial of one stretch.
func once(s setup, clients int, length time.Duration) (stretch, error) {
	t, err := startTrial(s)
	if err != nil {
		return stretch{}, err
	}
	defer t.stop()
	warmUp := 1500 * time.Millisecond
	if s.Bare != nil {
		warmUp /= 3 // it has no buffers to fill, and no enemies to find
	}
	return t.run(clients, warmUp, length)
}

// busy returns the share of its core that a process used.
func busy(ends [2]sample) float64 {
	return float64(ends[1].CPU-ends[0].CPU) / float64(ends[1].At-ends[0].At)
}

// inStages returns the share of its core that the server spent in the stages.
func (s *stretch) inStages() float64 {
	var total time.Duration
	for stage, d := range s.server[1].Server.StageTime {
		total += d - s.server[0].Server.StageTime[stage]
	}
	return float64(total) / float64(s.server[1].At-s.server[0].At)
}

func (f flow) since(o flow) flow { return flow{f.Count - o.Count, f.Bytes - o.Bytes} }
func (f flow) size() int         { return int(f.Bytes / max(f.Count, 1)) }

func (s *stretch) traffic() *traffic {
	from, to := &s.load[0], &s.load[1]
	snapshots, events := to.Snapshots.since(from.Snapshots), to.Events.since(from.Events)
	return &traffic{to.Commands.since(from.Commands).size(), snapshots.size(), events.size(), float64(events.Count) / float64(snapshots.Count)}
}

// pace returns the messages that were exchanged, as a share of 64 a second each
// way for each client. It is the lower of the two ways.
func (s *stretch) pace() float64 {
	from, to := &s.load[0], &s.load[1]
	messages := min(to.Commands.since(from.Commands).Count, to.Snapshots.since(from.Snapshots).Count)
	return float64(messages) / float64(s.clients) / (float64(to.At-from.At) / float64(sendPeriod))
}
