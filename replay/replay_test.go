package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/replay"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

type (
	score  struct{ N int64 }
	marker struct{}
	news   struct{ Text string }
)

func game() *afterblow.Game {
	return &afterblow.Game{
		Abilities:   []ability.Def{{Name: "throw", Button: 1, Do: ability.All{ability.Launch("ball"), ability.Cue("grunt")}}},
		Projectiles: []ability.Projectile{{Name: "ball", Speed: 10, Gravity: 3}},
		Components:  []ecs.Component{ecs.Replicated[score]("score"), ecs.Replicated[marker]("marker")},
		Messages:    []afterblow.Message{afterblow.ToClient[news]("news")},
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestAClientDrawsARecordingAsTheReaderDoes(t *testing.T) {
	var file bytes.Buffer
	recorder := record.NewWriter(&file)
	m := must(gametest.New(gametest.Config{Game: game(), Recorder: recorder}))
	ann := must(m.Join("Ann"))
	w, player := m.World(), ann.Frame().Player
	id := w.SpawnCharacter(systems.Spawn{Player: w.Player(player)}).ID()
	ecs.Set(w.Entities(), player, score{-1 << 40})
	ecs.Set(w.Entities(), player, marker{})
	ann.Input = ability.Input{Forward: 1, Yaw: 1}
	m.Run(2 * time.Second)
	ann.Press(1)
	systems.Send(w, nil, news{"é"})
	w.Hurt(systems.Damage{Target: ann.Character(), Amount: 2.5, Cause: "thorn"})
	w.Hurt(systems.Damage{Target: ann.Character(), Heal: 1, Cause: "balm"})
	m.Run(time.Second)
	w.Hurt(systems.Damage{Target: ann.Character(), Amount: 200, Cause: "pit"})
	m.Run(time.Second)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	r := must(record.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len())))

	synctest.Test(t, func(t *testing.T) {
		near, far := transport.Pipe()
		played := make(chan error, 1)
		go func() { played <- replay.Play(t.Context(), far, game(), r, 1500*time.Millisecond) }()
		c := must(client.New(near, client.Config{Game: game()}))
		c.Follow(player)
		var frames, flights int
		var told []string
		f, err := c.Frame(ability.Input{}, client.View{})
		for ; err == nil; f, err = c.Frame(ability.Input{}, client.View{}) {
			if time.Sleep(10 * time.Millisecond); !f.Ready {
				continue
			}
			frames++
			want, apart := must(r.Frame(f.Moment)), func(a, b geom.Vec3) bool { return a.Sub(b).Len() > 0.002 }
			if f.Watched != id || !f.Past || apart(f.Character(id).Position, want.Character(id).Position) || len(f.Projectiles) != len(want.Projectiles) ||
				ecs.Get[score](f.Entities, player).N != -1<<40 || ecs.Get[marker](f.Entities, player) == nil || f.Players[0].Name != "Ann" {
				t.Fatalf("drew %+v, not %+v", f, want)
			}
			for i, p := range f.Projectiles {
				if flights++; apart(p.Position, want.Projectiles[i].Position) {
					t.Fatalf("drew %+v, not %+v", p, want.Projectiles[i])
				}
			}
			for _, e := range f.Events {
				switch e := e.(type) {
				case client.Cue:
					told = append(told, e.Name)
				case client.Impact:
					told = append(told, fmt.Sprint(e.Cause, ":", e.Amount, e.Healed, e.Killed))
				case client.Message:
					told = append(told, e.Body.(news).Text)
				}
			}
		}
		length := int((r.Summary().Duration - 1500*time.Millisecond) / (10 * time.Millisecond))
		if !errors.Is(err, client.ErrMatchEnded) || <-played != nil || frames < length-3 || frames > length+3 || flights < 90 || strings.Join(told, " ") != "é thorn:2.5 0 false balm:0 1 false grunt pit:200 0 true ball:0 0 false" {
			t.Errorf("%d frames of %d, %d flights, the events %q, and then %v", frames, length, flights, told, err)
		}
		time.Sleep(time.Second) // for the client's timer to end
	})

	other := game()
	other.Projectiles = append(other.Projectiles, ability.Projectile{Name: "dart"})
	_, far := transport.Pipe()
	if err := replay.Play(t.Context(), far, other, r, 0); err == nil || !strings.Contains(err.Error(), "in its projectiles") {
		t.Errorf("with another game: %v", err)
	}
}
