package nettest

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
)

func TestAClientThatLiesAboutItsViewIsHitByTheCap(t *testing.T) {
	const limit = 200 * ms
	for name, lie := range map[string]func(cmd *wire.Command, first int32){
		"honest":     func(*wire.Command, int32) {},
		"frozen":     func(cmd *wire.Command, first int32) { cmd[wire.CmdViewFrom] = first },
		"ancient":    func(cmd *wire.Command, _ int32) { cmd[wire.CmdViewFrom] = 1 },
		"never sent": func(cmd *wire.Command, _ int32) { cmd[wire.CmdViewFrom] += 1000 },
		"no view":    func(cmd *wire.Command, _ int32) { *cmd = wire.Command{wire.CmdNeutral: 1} },
	} {
		r := newRig(t, newGame(60), match.Config{Settings: afterblow.Settings{WaitCap: limit}})
		c, w := newCheat(r), r.World()
		var waited []time.Duration
		w.OnDamage(func(d *systems.Damage) { waited = append(waited, d.Waited) })
		first := c.command()[wire.CmdViewFrom]
		w.Attack(w.Entities().Spawn(), "mine", ability.Query{Origin: c.character().Position().Add(geom.Vec3{Y: 1}), Radius: 2}, ability.Impact{Damage: 1})
		c.play(60, func(cmd *wire.Command) { lie(cmd, first) })
		if len(waited) != 1 || waited[0] > limit+20*ms || name == "honest" && waited[0] > limit/2 || name == "frozen" && waited[0] < limit-20*ms {
			t.Errorf("%s: the blows waited %v", name, waited)
		}
	}
}
