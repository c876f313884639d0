package seat

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/systems"
)

func TestANewMatchHasACleanFeedStillBotsAndTheKitsOwnPerks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := arena.New(arena.Options{TickRate: 64})
		game.Effects[slices.IndexFunc(game.Effects, func(e ability.Effect) bool { return e.Name == "boots" })].Modifiers["Modifier.MoveSpeed.Boots"] = 1.25
		r := newRig(t, game, afterblow.Settings{})
		r.config.StandIn = bot.New(1).Play
		r.sit().other(ability.Input{})
		time.Sleep(arena.PhaseLength[arena.WarmUp] - time.Second)
		r.kill(ownName, otherName)
		time.Sleep(500 * time.Millisecond)
		before := r.draw()
		time.Sleep(4 * time.Second)
		f := r.draw()
		if len(before.Feed) == 0 || len(f.Feed) > 0 || !slices.Equal(f.Perks, []string{"+25% move speed", "+15% fire rate", "-20% cooldowns"}) {
			t.Errorf("the feed was %v and is %v, and the perks are %q", before.Feed, f.Feed, f.Perks)
		}
		if !r.is(func(c *systems.Character) bool {
			return c.Position().Sub(level.Arena.Spawns(1)[0].Position).Len() < 0.3
		})() {
			t.Errorf("in the buy phase the bot has gone to %v", f.Self.Eye)
		}
		if time.Sleep(2 * time.Second); len(r.draw().Feed) > 0 {
			t.Error("the last match's kill is back in the feed")
		}
	})
}

func TestPressesSpendNothingUntilTheRoundBegins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, arena.New(arena.Options{TickRate: 64}), afterblow.Settings{})
		r.sit()
		time.Sleep(arena.PhaseLength[arena.WarmUp] + time.Second)
		hold := func(d time.Duration, pressed ability.Button) {
			for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(slowFrame) {
				r.seat.Answer(&page.Request{Input: &page.Input{Held: arena.Fire, Pressed: pressed}})
				pressed = 0
			}
		}
		hold(2*time.Second, arena.Fire|arena.Throw)
		if f := r.draw(); *f.Self.Ammo != arena.Magazine || r.match.Stats().Activations > 0 || f.Self.Gauges[0].Why != "buy phase" || f.Events[len(f.Events)-1].Type != "refusal" {
			t.Errorf("it has %v rounds, the gauges %+v and the events %+v", *f.Self.Ammo, f.Self.Gauges, f.Events)
		}
		if hold(3*time.Second, 0); *r.draw().Self.Ammo == arena.Magazine {
			t.Error("a trigger that was held into the round does not fire")
		}
	})
}
