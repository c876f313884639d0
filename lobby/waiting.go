package lobby

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/afterblow/afterblow/lobby/internal/api"
)

// keptFor is how long a player who has no request open keeps its turn.
const keptFor = 5 * time.Second

// An entry is a player in a queue. The lobby's lock guards it.
type entry struct {
	Player
	api.Ask
	turn  uint64
	since time.Time
	// requests counts those that are open, and seen is when the last one ended.
	requests int
	seen     time.Time
	// caller is the "id" of the latest request.
	caller string
	// hungUp is true if that one was not answered. Nobody is grouped with such a player.
	hungUp bool
	// starting is true while its match is allocated.
	starting bool
	// left is closed when it leaves the queue: for a match, or else for why.
	left chan struct{}
	why  *refusal
}

// partyKey has a subject in place of a code for one who is alone.
type partyKey struct{ mode, code, subject string }

func (e *entry) party() partyKey {
	if e.Party == "" {
		return partyKey{mode: e.Mode, subject: e.Subject}
	}
	return partyKey{mode: e.Mode, code: e.Party}
}

// enter queues a player, who keeps its turn if it asks for the same again. It needs the lock.
func (l *Lobby) enter(p Player, ask api.Ask) (*entry, *refusal) {
	old := l.waiting[p.Subject]
	if old != nil && (old.Ask == ask || old.starting) {
		return old, nil
	}
	e := &entry{Player: p, Ask: ask, turn: l.arrivals, since: time.Now(), left: make(chan struct{})}
	others := slices.DeleteFunc(slices.Clone(l.parties[e.party()]), func(o *entry) bool { return o == old })
	switch {
	case len(others) > 0 && others[0].PartySize != ask.PartySize:
		return nil, refuse(http.StatusConflict, "the party's other players asked for a size of %d", others[0].PartySize)
	case len(others) >= ask.PartySize:
		return nil, refuse(http.StatusConflict, "the party is full")
	case old != nil:
		l.remove(old, refuse(http.StatusGone, "the player has asked for something else"))
	case len(l.waiting) >= l.maxWaiting:
		return nil, refuse(http.StatusServiceUnavailable, "the queue is full")
	}
	l.arrivals++
	l.waiting[p.Subject], l.parties[e.party()] = e, append(others, e)
	return e, nil
}

// remove does nothing to an entry that has left. It needs the lock.
func (l *Lobby) remove(e *entry, why *refusal) {
	if l.waiting[e.Subject] != e {
		return
	}
	delete(l.waiting, e.Subject)
	key := e.party()
	if l.parties[key] = slices.DeleteFunc(l.parties[key], func(o *entry) bool { return o == e }); len(l.parties[key]) == 0 {
		delete(l.parties, key)
	}
	e.why = why
	close(e.left)
}

func (l *Lobby) available(e *entry) bool {
	return l.waiting[e.Subject] == e && !e.starting && !e.hungUp
}

// ready drops the players who have gone, and returns each mode's whole parties, oldest first.
func (l *Lobby) ready() map[string][]Party {
	l.mu.Lock()
	defer l.mu.Unlock()
	for e := range maps.Values(l.waiting) {
		if e.requests == 0 && !e.starting && time.Since(e.seen) > keptFor {
			l.remove(e, nil)
		}
	}
	byMode := map[string][]Party{}
	for key, entries := range l.parties {
		p := Party{Waited: time.Since(entries[len(entries)-1].since)}
		for _, e := range entries {
			if l.available(e) {
				p.Players, p.entries = append(p.Players, e.Player), append(p.entries, e)
			}
		}
		if len(p.Players) == entries[0].PartySize {
			byMode[key.mode] = append(byMode[key.mode], p)
		}
	}
	for _, parties := range byMode {
		slices.SortFunc(parties, func(a, b Party) int {
			return cmp.Compare(a.entries[len(a.entries)-1].turn, b.entries[len(b.entries)-1].turn)
		})
	}
	return byMode
}
