package nettest

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

var golden = &afterblow.Game{
	Name: "golden", TickRate: 60,
	Abilities: []ability.Def{{
		Name: "gun", Button: Fire, Cooldown: ability.Cooldown{Time: time.Second},
		Do: ability.All{ability.Shot{}, ability.Cue("bang")},
	}},
	Components: []ecs.Component{ecs.Replicated[Score]("score")},
	Messages:   []afterblow.Message{afterblow.ToServer[Say]("say"), afterblow.ToClient[Point]("point")},
}

// goldenSession plays what docs/internals/protocol.md tells, and returns the messages
// that it shows.
func goldenSession(t *testing.T) (shown [][]byte) {
	r := newRig(t, golden, match.Config{ID: "m1"})
	w := r.World()
	flag := r.prop(geom.Vec3{X: 2}, 7)
	systems.OnMessage(w, func(from *systems.Player, m Say) { systems.Send(w, from, Point{At: m.About, Note: m.Text}) })

	p := &player{r: r, frame: &client.Frame{}}
	p.near, p.far = r.dial(transport.Link{})
	const up, down, ordered = 0, 2, 1
	var sent [4][][]byte
	tap := func(way int) func(transport.Delivery, []byte) bool {
		return func(how transport.Delivery, data []byte) bool {
			lane := way
			if how == transport.Ordered {
				lane += ordered
			}
			sent[lane] = append(sent[lane], slices.Clone(data))
			return false
		}
	}
	p.near.Filter, p.far.Filter = tap(up), tap(down)
	p.Client = must(client.New(p.near, client.Config{Game: golden, Name: "ann"}))
	r.Every(r.rules.Duration(1), p.draw)
	// show takes the first message on each of some lanes in the next half second.
	show := func(lanes ...int) {
		r.ticks(30)
		for _, lane := range lanes {
			shown = append(shown, sent[lane][0])
		}
		sent = [4][][]byte{}
	}

	show(up+ordered, down+ordered, down)
	secret, _, _ := strings.Cut(p.ResumeToken(), ":")
	shown[1] = []byte(strings.Replace(string(shown[1]), secret, strings.Repeat("A", len(secret)), 1))
	ecs.Set(r.entities(), flag, Score{10})
	show(down)
	want(t, "Send's error", client.Send(p.Client, Say{Text: "hi", About: flag}), nil)
	show(up+ordered, down+ordered)
	r.entities().Despawn(flag)
	w.SpawnCharacter(systems.Spawn{Player: p.seat()})
	show(down)
	p.in = ability.Input{Forward: 1, Yaw: 0.5, Pressed: Fire}
	sent[up] = nil
	show(up, down+ordered)
	p.undisturbed()
	return shown
}

func protocolPage(t *testing.T) string {
	page, err := os.ReadFile("../../../docs/internals/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestSessionSendsTheGoldenMessages(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```golden(.*?)```").FindAllStringSubmatch(protocolPage(t), -1)
	messages := goldenSession(t)
	want(t, "golden messages on the page", len(blocks), len(messages))
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for i, data := range messages {
		// Diagnose knows nothing of our types, so any decoder reads the same.
		actual := fmt.Sprintf("%s\n%x", must(cbor.Diagnose(data)), data)
		if i >= len(blocks) || squeeze(blocks[i][1]) != squeeze(actual) {
			t.Errorf("message %d is not the page's. If the wire has changed, so must wire.Protocol.\n%s", i, actual)
		}
	}
}

func TestPageListsTheColumnsInTheirOrder(t *testing.T) {
	var columns []string
	r, last := newRig(t, golden, match.Config{}), ""
	for _, c := range r.rules.Schema.Columns {
		component, name := r.rules.Schema.Names[c.Component], c.Name
		if strings.HasPrefix(name, "Name[") && name != "Name[0]" {
			continue
		}
		if c.Kind == wire.Float {
			name += fmt.Sprintf("*%v", 1/c.Step)
		}
		if c.Coarse > 0 {
			name += fmt.Sprint(">>", c.Coarse)
		}
		name += fmt.Sprint("/", c.Order)
		if component != last {
			name, last = component+": "+name, component
		}
		columns = append(columns, name)
	}
	list := strings.Join(columns, " ")
	if !strings.Contains(strings.Join(strings.Fields(protocolPage(t)), " "), "```columns "+list+" ```") {
		t.Errorf("the page's columns are not these. If the wire has changed, so must wire.Protocol.\n%s", list)
	}
}
