package client

import (
	"errors"
	"slices"

	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
)

// revisions is what the server has said of a Tunable game's numbers.
type revisions struct {
	game *compile.Game
	// waiting are those that no frame has taken up yet, and newest is the last to come.
	waiting []revision
	newest  revision
}

type revision struct {
	number  uint32
	numbers []int64
}

func (rs *revisions) read(message []byte) (err error) {
	if rs.game.Tuning == nil {
		return errors.New("a tuning came for a game that is not Tunable")
	}
	r := revision{numbers: make([]int64, len(rs.game.Tuning.Numbers))}
	copy(r.numbers, rs.newest.numbers)
	if r.number, err = wire.DecodeTuning(message, r.numbers); err == nil && rs.newest.numbers != nil && r.number != rs.newest.number+1 {
		err = errors.New("a tuning is out of order")
	}
	if err == nil {
		rs.newest, rs.waiting = r, append(rs.waiting, r)
		rs.waiting = slices.Delete(rs.waiting, 0, max(len(rs.waiting)-rules.KeptRevisions, 0))
	}
	return err
}

// retune takes up the numbers that have come. It runs in a frame, since a frame's
// characters read the rules without the lock.
func (rs *revisions) retune(d *drawer) error {
	waiting := rs.waiting
	rs.waiting = nil
	for _, r := range waiting {
		t, err := rs.game.Tuned(r.numbers)
		if err != nil {
			return err
		}
		d.rules.Adopt(t.Rules, r.number)
		if d.frame.Game = t.Game; d.frame.Ready {
			d.emit(Retune{Revision: int(r.number)})
		}
	}
	return nil
}
