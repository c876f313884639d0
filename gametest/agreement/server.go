package agreement

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// career is one character as the server had it.
type career struct {
	// states has one for each tick from the first.
	first  uint32
	states []state
	steps  []step
	plays  playCount
	// changes are its deaths and its respawns.
	changes []change
	newest  components.PoseRecord
}

// state is a character at the end of a tick.
type state struct {
	command   uint32
	dead      bool
	teleports uint8
	// feet is in the frame of the body that it rides, if base is not zero.
	base ecs.ID
	feet geom.Vec3
}

// change is a death or a respawn. tick is the first in which it may have happened, and command
// the first that may have run after it.
type change struct {
	tick, command uint32
	died          bool
}

func (k *career) at(tick uint32) *state {
	if i := history.Since(tick, k.first); i >= 0 && i < len(k.states) {
		return &k.states[i]
	}
	return nil
}

// System returns the system that notes the server's side. Add it to the game's.
func (a *Audit) System() systems.System {
	return systems.System{Name: "agreement", After: ecs.Snapshot, Server: func(w *systems.World) func() {
		a.tickRate = int((time.Second + w.TickTime()/2) / w.TickTime())
		a.attacks, a.truce, a.careers = map[attack][]Hit{}, map[attack]bool{}, map[ecs.ID]*career{}
		w.OnJudge(a.judged)
		return func() {
			for c := range w.Characters() {
				a.follow(w, c)
			}
		}
	}}
}

func (a *Audit) judged(j *systems.Judgement) {
	if j.Kind != systems.ShotAttack && j.Kind != systems.SwingAttack {
		return
	}
	id := attack{act{j.Attacker, j.Generation, j.Index}, j.Kind}
	hits := a.attacks[id]
	if j.Hit.Target != 0 {
		hits = append(hits, Hit{j.Hit.Target, j.Hit.Hitbox})
	}
	if j.Result == systems.NoCombat {
		a.truce[id] = true
	}
	a.attacks[id], a.capsule = hits, a.capsule || j.Mode == systems.Capsule
}

func (a *Audit) follow(w *systems.World, c *systems.Character) {
	world, tick := w.Entities(), w.Tick()
	k := a.careers[c.ID()]
	if k == nil {
		k = &career{first: tick}
		a.careers[c.ID()] = k
	}
	now := state{
		command: ecs.Get[components.Clock](world, c.ID()).Command, dead: !c.Alive(),
		teleports: ecs.Get[components.Transform](world, c.ID()).Teleports,
	}
	// It works from the two transforms, and not from what the framework keeps of the ride.
	if body := ecs.Get[components.Body](world, c.Base()); body != nil {
		at := ecs.Get[components.Transform](world, c.Base())
		now.base, now.feet = c.Base(), unrotate(body.Rotation, c.Position().Sub(at.Position).Turn(-at.Yaw))
	}
	if record := ecs.Get[components.PoseHistory](world, c.ID()).Records.At(tick); record != nil {
		if was := k.at(tick - 1); was != nil && (now.dead != was.dead || record.Life != k.newest.Life) {
			k.changes = append(k.changes, change{tick - 1, was.command + 1, now.dead})
		}
		k.newest = *record
	}
	ran := span{now.command, now.command}
	if was := k.at(tick - 1); was != nil {
		ran.first = was.command + 1
	}
	k.plays.follow(world, c.ID(), ran)
	k.states = append(k.states, now)
	k.followCombo(w, c, now.command)
}
