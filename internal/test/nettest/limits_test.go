package nettest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestClientPastALimitIsClosedWithTheReasonAndCounted(t *testing.T) {
	nan := []byte{0xf9, 0x7e, 0}
	latest := func(data []byte) func(*cheat) { return func(c *cheat) { c.Send(transport.Unordered, data) } }
	command := func(field int, v int32) func(*cheat) {
		return func(c *cheat) { c.play(1, func(cmd *wire.Command) { cmd[field] = v }) }
	}
	request := func(kind byte, body []byte, times int) func(*cheat) {
		return func(c *cheat) {
			for range times {
				c.Send(transport.Ordered, append([]byte{0x82, kind}, body...))
			}
		}
	}
	for _, test := range []struct {
		name   string
		act    func(*cheat)
		code   transport.Code
		reason string
		heard  int
	}{
		{"NaN in place of commands", latest(append([]byte{0x83, 0, 0}, nan...)), wire.CodeInvalid, "byte string", 0},
		{"aim out of range", command(wire.CmdPitch, wire.MaxPitch+1), wire.CodeInvalid, "out of range", 0},
		{"a stick pushed too far", command(wire.CmdForward, wire.MoveUnits+1), wire.CodeInvalid, "out of range", 0},
		{"an axis out of range", command(wire.CmdAxes, 129), wire.CodeInvalid, "out of range", 0},
		{"an axis that is not declared", command(wire.CmdAxes+1, 1), wire.CodeInvalid, "out of range", 0},
		{"too many commands", func(c *cheat) { c.send(make([]wire.Command, wire.MaxCommands+1)...) }, wire.CodeInvalid, "too many commands", 0},
		{"half a header", latest(encode(packed{Bits: []byte{0x80}})), wire.CodeInvalid, "ends early", 0},
		{"bits that claim 4 GB", latest([]byte{0x83, 0, 0, 0x5a, 255, 255, 255, 255}), wire.CodeInvalid, "length", 0},
		{"an array that claims 4 G items", request(0, []byte{0x9a, 255, 255, 255, 255}, 1), wire.CodeInvalid, "max number of elements", 0},
		{"deep nesting", request(0, append(bytes.Repeat([]byte{0x81}, wire.MaxNesting), 0), 1), wire.CodeInvalid, "nested", 0},
		{"a large message", request(0, encode(Say{Text: strings.Repeat("a", wire.MaxMessageBytes)}), 1), transport.MessageTooLarge, "2048", 0},
		{"a flood of messages", request(0, encode(Say{}), 100), transport.TooFast, "20 messages a second", 65},
		{"the server's own message", request(1, encode(Point{}), 1), wire.CodeInvalid, "may not send", 0},
		{"an unknown message", request(9, encode(Say{}), 1), wire.CodeInvalid, "may not send", 0},
		{"text that is not UTF-8", request(0, encode(Say{Text: "\xff"}), 1), wire.CodeInvalid, "UTF-8", 0},
		{"NaN in a message", request(0, encode(Say{Volume: float32(math.NaN())}), 1), wire.CodeInvalid, "NaN", 0},
		{"a float too large for its field", request(0, encode(map[string]float64{"Volume": 1e300}), 1), wire.CodeInvalid, "overflows", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newRig(t, newGame(30), match.Config{})
			heard := 0
			systems.OnMessage(r.World(), func(*systems.Player, Say) { heard++ })
			honest := r.join("honest", transport.Link{})
			honest.brawling = true
			c := newCheat(r)
			test.act(c)
			r.Advance(time.Second / 2)
			if why := closedWith(c); why.Code != test.code || !strings.Contains(why.Reason, test.reason) {
				t.Errorf("%v, want code %d and %q", &why, test.code, test.reason)
			}
			want(t, "counted", fmt.Sprint(r.closed), fmt.Sprint([]transport.Code{test.code}))
			between(t, "messages that the game heard", heard, test.heard, test.heard*11/10)
			want(t, "seats", r.Seats(), 1)
			honest.undisturbed()
		})
	}
}

func TestClientAtTheLimitsStaysAndSendRefusesWhatIsPastThem(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	var heard []Say
	systems.OnMessage(r.World(), func(_ *systems.Player, m Say) { heard = append(heard, m) })
	p := r.join("ann", transport.Link{})
	longest := strings.Repeat("a", wire.MaxMessageBytes-len(encode(Say{About: 999}))-2)
	for i := range 64 + 100 {
		want(t, "the error", client.Send(p.Client, Say{Text: longest, About: 999}), nil)
		if i == 63 {
			r.ticks(1) // the allowance starts to refill once the server has read
		}
		if i >= 63 {
			r.Advance(51 * ms)
		}
	}
	for _, bad := range []Say{{Text: longest + "a", About: 999}, {Text: "\xff"}, {Volume: float32(math.Inf(1))}} {
		want(t, "Send refused", client.Send(p.Client, bad) != nil, true)
	}
	r.Advance(time.Second)
	want(t, "heard", len(heard), 164)
	want(t, "a reference to nothing", heard[0].About, ecs.ID(0))
	p.undisturbed()
}

func TestBadHelloIsRefusedWithItsOwnCode(t *testing.T) {
	r := newRig(t, newGame(30), match.Config{})
	hello := func(edit func(*wire.Hello)) []byte {
		h := wire.Hello{Protocol: wire.Protocol, Rules: r.rules.Hash[:]}
		edit(&h)
		return encode(h)
	}
	named := func(name string) []byte { return hello(func(h *wire.Hello) { h.Name = name }) }
	for name, test := range map[string]struct {
		hello []byte
		code  transport.Code
	}{
		"a later protocol, of another shape": {encode(map[int]any{0: wire.Protocol + 1, 1: "rules", 2: 5}), wire.CodeProtocol},
		"other rules":                        {hello(func(h *wire.Hello) { h.Rules = nil }), wire.CodeRules},
		"a guessed token":                    {hello(func(h *wire.Hello) { h.Resume = "secret:" }), wire.CodeNoMatch},
		"not CBOR":                           {[]byte("GET /"), wire.CodeInvalid},
		"a long name":                        {named(strings.Repeat("é", 17)), wire.CodeInvalid},
		"a name that is not UTF-8":           {named("\xff"), wire.CodeInvalid},
		"a name with a terminal's escape":    {named("\x1b[2J"), wire.CodeInvalid},
		"a name with a new line":             {named("a\nb"), wire.CodeInvalid},
		"a name that turns text around":      {named("a\u202eb"), wire.CodeInvalid},
	} {
		conn, _ := r.dial(transport.Link{})
		conn.Send(transport.Ordered, test.hello)
		r.ticks(2)
		why := closedWith(conn)
		want(t, name, why.Code, test.code)
		want(t, name+": the reason is plain text", strings.ContainsAny(why.Reason, "\x1b\n\u202e"), false)
	}
	want(t, "seats", r.Seats(), 0)
}

func TestEachEndOfAConnectionHasItsOwnError(t *testing.T) {
	kinds := map[error]func(*rig, *player){
		client.ErrClosed:       func(_ *rig, p *player) { p.Close() },
		client.ErrKicked:       func(_ *rig, p *player) { p.seat().Kick("\x1b[2J") },
		client.ErrTimedOut:     func(_ *rig, p *player) { p.near.SetLink(transport.Link{Loss: 1}) },
		client.ErrShuttingDown: func(r *rig, _ *player) { r.Close(wire.CodeShutdown, "") },
		client.ErrReplaced:     func(r *rig, p *player) { r.connect(transport.Link{}, client.Config{Resume: p.ResumeToken()}) },
		client.ErrViolation:    func(_ *rig, p *player) { p.far.Send(transport.Latest, []byte("junk")) },
		client.ErrFull:         func(r *rig, p *player) { *p = *r.connect(transport.Link{}, client.Config{}) },
		client.ErrRules: func(r *rig, p *player) {
			r.game = newGame(30)
			r.game.Abilities[gun-1].Cooldown.Time /= 2
			*p = *r.connect(transport.Link{}, client.Config{})
		},
	}
	for kind, cause := range kinds {
		r := newRig(t, newGame(30), match.Config{Settings: afterblow.Settings{MaxPlayers: 1}})
		p := r.join("ann", transport.Link{})
		cause(r, p)
		r.Advance(11 * time.Second)
		err := p.Wait(t.Context())
		for other := range kinds {
			want(t, fmt.Sprintf("%v is %q", err, other), errors.Is(err, other), errors.Is(kind, other))
		}
		want(t, "the error is plain text", strings.Contains(fmt.Sprint(err), "\x1b"), false)
	}
}
