package nettest

import (
	"errors"
	"time"

	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// cheat is a modified client on a perfect link, which writes its own commands.
type cheat struct {
	*simlink.Conn
	r       *rig
	welcome wire.Welcome
	header  wire.SnapshotHeader
	reader  wire.Reader
	// next numbers the next command.
	next uint32
	// deafness is how many of the newest snapshots it does not admit to.
	deafness uint32
}

// newCheat returns one that has played honestly until it has no lag.
func newCheat(r *rig) *cheat {
	c := &cheat{r: r}
	c.Conn, _ = r.dial(transport.Link{})
	c.Send(transport.Ordered, encode(wire.Hello{Protocol: wire.Protocol, Rules: r.rules.Hash[:], Name: "cheat"}))
	r.until("the cheat has a snapshot", time.Second, func() bool { c.poll(); return c.header.Self != 0 })
	c.next = c.header.Ran + 1
	c.send(make([]wire.Command, int(c.welcome.StallLimit)+r.rules.SendEvery)...)
	c.play(r.rules.TickRate, func(*wire.Command) {})
	return c
}

func (c *cheat) poll() {
	for m, ok := c.Receive(); ok; m, ok = c.Receive() {
		if !m.Ordered {
			c.reader.Reset(m.Data)
			c.header = wire.ReadSnapshotHeader(&c.reader)
		} else if c.welcome.Player == 0 && !wire.IsTuning(m.Data) {
			want(c.r.t, "the welcome's error", wire.Decode(m.Data, &c.welcome), nil)
		}
	}
}

// command returns one with no input, and an honest view.
func (c *cheat) command() wire.Command {
	c.poll()
	return wire.Command{wire.CmdViewFrom: int32(c.header.Number - 1), wire.CmdViewSpan: 1, wire.CmdViewNewest: 1}
}

func (c *cheat) sendAs(first uint32, commands ...wire.Command) {
	c.Send(transport.Unordered, commandMessage(wire.CommandHeader{Ack: c.header.Number - c.deafness, First: first}, commands...))
}

func commandMessage(h wire.CommandHeader, commands ...wire.Command) []byte {
	var w wire.Writer
	coder := h.Write(&w)
	for i := range commands {
		coder.Write(&w, &commands[i])
	}
	return w.Bytes()
}

func (c *cheat) send(commands ...wire.Command) {
	c.sendAs(c.next, commands...)
	c.next += uint32(len(commands))
}

// play sends one command a tick.
func (c *cheat) play(ticks int, edit func(*wire.Command)) {
	for range ticks {
		cmd := c.command()
		edit(&cmd)
		c.send(cmd)
		c.r.ticks(1)
	}
}

func (c *cheat) character() *systems.Character {
	return c.r.World().Player(c.welcome.Player).Character()
}

// closedWith returns why the server closed the connection.
func closedWith(conn transport.Conn) transport.CloseError {
	if why, ok := errors.AsType[*transport.CloseError](conn.Err()); ok && why.Remote {
		return *why
	}
	return transport.CloseError{Code: 1<<16 - 1, Reason: "still open"}
}
