package main

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/systems"
)

// script is what one bot did in each tick of a recorded match, to be played round and round.
type script struct {
	// Commands each count their view from the last snapshot before their own tick.
	Commands []wire.Command
	// Places is where each left the character.
	Places []geom.Vec3
}

// cue returns the place in every script that a tick of the nth match plays. No two matches
// are at the same one, or the server's branches would be easy to predict.
func (s *script) cue(match int, tick uint32) int { return (int(tick) + 394*(match+1)) % len(s.Places) }

func (s *script) command(match int, tick uint32) wire.Command {
	cmd := s.Commands[s.cue(match, tick)]
	cmd[wire.CmdViewFrom] += int32(tick / 2)
	return cmd
}

// onScript respawns a character at its recorded place whenever it is a metre from there: on
// joining, after a death, and as its script starts again. It moves back one that has strayed less, which
// ends no swing. Recorded shots and swings then meet their targets.
// Players take the scripts in the order in which they join.
func onScript(scripts []script) systems.System {
	var started int
	return systems.System{Name: "script", Server: func(w *systems.World) func() {
		match := started
		started++
		return func() {
			rest := scripts
			for c := range w.Characters() {
				at := rest[0].Places[rest[0].cue(match, w.Tick())]
				if off := c.Position().Sub(at).Len(); off > 1 {
					c.Respawn(at, 0)
				} else if off > 0.1 {
					ecs.Get[components.Transform](w.Entities(), c.ID()).Position = at
				}
				rest = rest[1:]
			}
		}
	}}
}

// scriptScene is the demo's bots, on links as short as loopback.
func scriptScene() scene {
	s := arenaScene(128, afterblow.Settings{})
	s.rtt, s.warmUp, s.length = nearRTT, 2*time.Second, time.Minute
	return s
}

// scripts is what every replayer plays.
var scripts = sync.OnceValues(func() ([]script, error) {
	r, err := record(scriptScene())
	if err != nil {
		return nil, err
	}
	return r.scripts()
})

// scripts replays the measured part, from the tick of one snapshot to that of another.
func (r *recording) scripts() ([]script, error) {
	p, err := r.replay()
	if err != nil {
		return nil, err
	}
	all, sent := make([]script, len(r.logs)), make([]map[uint32]wire.Command, len(r.logs))
	for i, log := range r.logs {
		sent[i] = log.commands(&r.rules.Limits)
	}
	for w := p.World(); len(all[0].Places) < r.ticks()&^1-2; {
		if p.step(); len(all[0].Places) == 0 && w.Tick()%2 != 0 {
			continue
		}
		for i, player := range slices.Collect(w.Players()) {
			cmd, ok := sent[i][ecs.Get[components.Clock](w.Entities(), player.Character().ID()).Command]
			if !ok {
				return nil, fmt.Errorf("bot %d sent no command for tick %d", i, w.Tick())
			}
			cmd[wire.CmdViewFrom] -= int32(w.Tick() / 2)
			all[i].Commands, all[i].Places = append(all[i].Commands, cmd), append(all[i].Places, player.Character().Position())
		}
	}
	return all, nil
}

// commands returns those that a client sent, by number. The server has read them without fault.
func (l *messageLog) commands(limits *wire.CommandLimits) map[uint32]wire.Command {
	var reader wire.Reader
	sent := map[uint32]wire.Command{}
	for _, m := range l.messages {
		if m.Ordered {
			continue
		}
		reader.Reset(m.Data)
		h, coder := wire.ReadCommandHeader(&reader)
		for number := h.First; reader.More(); number++ {
			sent[number] = *coder.Read(&reader, limits)
		}
	}
	return sent
}
