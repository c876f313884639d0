package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/sim/mail"
)

// Send sends a message to a player, or to all if to is nil. It arrives once,
// in order, when the player draws the present tick and has the entities that
// it names. A player that has dropped misses it. A burst is paced, and so may
// arrive later than that.
//
// A message is not sent, and counts as a mistake, if its CBOR takes more than
// 64 KiB, or to a player for whom 3 MiB of them are waiting already.
func Send[T any](w *World, to *Player, m T) {
	box := w.mailbox
	if box.To = box.To[:0]; to != nil {
		box.To = append(box.To, &to.state)
	} else {
		for p := range w.Players() {
			box.To = append(box.To, &p.state)
		}
	}
	mail.Send(box, m, to == nil)
}

// OnMessage adds a hook for one type of message from players. It runs as the
// input stage begins. Strings are valid UTF-8, numbers are finite, and an
// ecs.ID is zero unless its entity exists; the rest is the player's word.
func OnMessage[T any](w *World, f func(from *Player, m T)) {
	mail.On(w.mailbox, func(from ecs.ID, m T) { f(w.Player(from), m) })
}
