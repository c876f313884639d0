package lobby

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/afterblow/afterblow/internal/base/delay"
	"github.com/afterblow/afterblow/server/allocation"
)

const (
	groupEvery = 100 * time.Millisecond
	retryAfter = time.Second
	// maxStarting bounds the matches that are being allocated.
	maxStarting = 64
	// lastWords is how long OnResult has once the lobby has stopped.
	lastWords = 10 * time.Second
)

// guarded runs the game's code, and returns a panic as an error.
func guarded(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	return f()
}

// run groups the players who wait, and starts their matches.
func (l *Lobby) run() {
	starting := make(chan struct{}, maxStarting)
	for delay.Sleep(l.queueing, groupEvery) {
		for name, parties := range l.ready() {
			mode := l.modes[name]
			if mode.Rule == nil {
				mode.Rule = OldestFirst
			}
			var groups []Group
			if err := guarded(func() error { groups = mode.Rule(mode, parties); return nil }); err != nil {
				l.log.Error("lobby: the rule failed", "mode", name, "err", err)
			}
			for _, g := range groups[:min(len(groups), maxStarting-len(starting))] {
				if request, entries := l.claim(name, g); len(entries) > 0 {
					starting <- struct{}{}
					l.starters.Go(func() {
						l.start(request, entries)
						<-starting
					})
				}
			}
		}
	}
}

// claim takes a group's players, or none if any has left or is in a group already.
func (l *Lobby) claim(mode string, g Group) (r allocation.Request, entries []*entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r.Mode = mode
	for i, team := range g {
		for _, party := range team {
			for _, e := range party.entries {
				if !l.available(e) {
					release(entries)
					return r, nil
				}
				e.starting, entries = true, append(entries, e)
				r.Players = append(r.Players, allocation.Player{Subject: e.Subject, Name: e.Name, Team: uint8(i + 1)})
			}
		}
	}
	return r, entries
}

func release(entries []*entry) {
	for _, e := range entries {
		e.starting = false
	}
}

func (c Config[S, R]) setUp(ctx context.Context, r *allocation.Request) error {
	if c.Setup == nil {
		return nil
	}
	setup, err := c.Setup(ctx, r)
	if err == nil {
		r.Setup, err = json.Marshal(setup)
	}
	return err
}

// start gives a group a match. If there is no room for one, its players keep their turns.
func (l *Lobby) start(r allocation.Request, entries []*entry) {
	ctx := l.queueing
	err := guarded(func() error { return l.setUp(ctx, &r) })
	if err == nil {
		var m *allocation.Match
		if m, err = l.allocator.Allocate(ctx, r); err == nil {
			l.follow(m, entries)
			return
		}
	}
	if ctx.Err() != nil {
		return
	}
	l.log.Error("lobby: a match did not start", "mode", r.Mode, "err", err)
	again := errors.Is(err, allocation.ErrNoRoom) && delay.Sleep(ctx, retryAfter)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stats.StartsFailed++
	if release(entries); !again && ctx.Err() == nil {
		for _, e := range entries {
			l.remove(e, refuse(http.StatusUnprocessableEntity, "the match could not be started: the lobby's log says why"))
		}
	}
}

// follow invites a match's players, and sees to its result. An inherited match has no entries.
func (l *Lobby) follow(m *allocation.Match, entries []*entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.matches[m.ID] = m
	if entries == nil {
		for _, p := range m.Players {
			l.playing[p.Subject] = m
		}
	}
	for _, e := range entries {
		if l.waiting[e.Subject] == e { // and has not cancelled meanwhile
			l.playing[e.Subject] = m
			l.stats.Matched, l.stats.WaitTime = l.stats.Matched+1, l.stats.WaitTime+time.Since(e.since)
			l.remove(e, nil)
		}
	}
	l.followers.Go(func() {
		result, err := m.Wait(l.following)
		l.mu.Lock()
		delete(l.matches, m.ID)
		for _, p := range m.Players {
			if l.playing[p.Subject] == m {
				delete(l.playing, p.Subject)
			}
		}
		l.mu.Unlock()
		if errors.Is(err, allocation.ErrNoResult) || err == nil && l.deliver(m, result) {
			m.Acknowledge()
		}
	})
}

// deliver reports whether OnResult took a result.
func (l *Lobby) deliver(m *allocation.Match, result allocation.Result) bool {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(l.following, func() {
		delay.Sleep(ctx, lastWords)
		cancel()
	})()
	for first := true; ; first = false {
		err := guarded(func() error { return l.store(ctx, m, result) })
		l.mu.Lock()
		if err == nil {
			l.stats.Results[result.Reason]++
		} else {
			l.stats.ResultsFailed++
		}
		l.mu.Unlock()
		if err == nil {
			return true
		} else if first {
			l.log.Error("lobby: OnResult failed, and will be called again", "match", m.ID, "err", err)
		}
		if !delay.Sleep(ctx, retryAfter) {
			l.log.Error("lobby: stopping with a result that is not stored", "match", m.ID, "reason", result.Reason, "value", string(result.Value))
			return false
		}
	}
}

func (c Config[S, R]) store(ctx context.Context, m *allocation.Match, r allocation.Result) error {
	if c.OnResult == nil {
		return nil
	}
	result := Result[R]{Match: m.ID, Mode: m.Mode, Players: m.Players, Reason: r.Reason, Fault: r.Fault}
	if len(r.Value) > 0 {
		if err := json.Unmarshal(r.Value, &result.Value); err != nil {
			result.Value, result.Fault = nil, fmt.Sprintf("the game's result is not a %T: %v: %s", *new(R), err, r.Value)
		}
	}
	return c.OnResult(ctx, result)
}
