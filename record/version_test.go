package record_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/components"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
)

// transcript prints what a viewer reads of a recording, field by field, so
// that it stays the same when a release adds a field.
func transcript(r *record.Reader) string {
	var b strings.Builder
	line := func(values ...any) { fmt.Fprintln(&b, values...) }
	s, names := r.Summary(), r.Schema()
	line(s.Format, s.Game, s.GameVersion, s.TickRate, s.SendEvery, s.First, s.Last, s.Duration, s.Ticks, s.Shots, s.CutShort, s.Gaps)
	line(names.Abilities, names.Attributes, names.Effects, names.Kinds, names.Projectiles, names.Tags)
	line(r.Level())
	for _, revision := range r.Revisions() {
		line("revision", revision.Tick, revision.Changed)
	}
	bodies := func(all []frame.Body) {
		for _, b := range all {
			c := b.Collider
			line(" body", b.ID, b.Name, b.Team, b.Position, b.Rotation, c.HalfSize, c.Radius, c.Off, c.Characters, c.Attacks, c.Sight, c.Health)
			if b.Mesh != nil {
				line(b.Mesh.Triangles())
			}
		}
	}
	for tick := s.First + 9; tick < s.Last; tick += 17 {
		f := must(r.Frame(history.Moment{Tick: tick, Fraction: 0.25}))
		line("frame", tick, idsOf(f), f.Match, f.Phase, f.Elapsed, f.PhaseElapsed, f.CombatOff, modeNumbers[f.Rewind])
		if bodies(f.Bodies); f.Level != "" {
			vertices, indices := r.LevelNamed(f.Level)
			line(" level", f.Level, vertices, indices)
		}
		for _, p := range slices.Concat(f.Players, f.Dropped) {
			line(" player", p.ID, p.Name, p.Team, p.Active, p.Character)
		}
		for _, c := range f.Characters {
			blade, _ := c.Socket("sword")
			line(" character", c.ID, c.Player, c.Team, c.Kind, c.Position, c.Eye, c.Yaw, c.Pitch, int(c.Stance), c.Montage, c.Section, c.SectionTime)
			line("  ", c.Has("State.Jammed"), c.Attribute("Health"), c.Attribute("Mana"), c.Hitboxes(nil), blade)
		}
		for _, p := range f.Projectiles {
			line(" projectile", p.ID, p.Name, p.Shooter, p.Generation, p.Index, p.Position, p.Velocity, p.Radius)
		}
	}
	last := frameAt(r, s.Last)
	for f := range last.Fields(last.Match) {
		line("field", f.Component, f.Name, f.Value, f.Int)
	}
	for _, e := range collect(r.Events(s.First, s.Last)) {
		var (
			kind    int
			i       frame.Impact
			refusal frame.Refusal
			body    Ouch
		)
		switch e := e.Event.(type) {
		case frame.Cue:
			i = frame.Impact{Cause: e.Name, Source: e.Source, Generation: e.Generation, Index: e.Index, Point: e.Point}
		case frame.Launch:
			kind, i = 1, frame.Impact{Cause: e.Name, Source: e.Source, Generation: e.Generation, Index: e.Index}
		case frame.Refusal:
			kind, i, refusal = 2, frame.Impact{Cause: e.Ability, Source: e.Source, Generation: e.Generation}, e
		case frame.Impact:
			kind, i = attackNumbers[e.Kind], e
		case frame.Message:
			kind, i.Cause = 7, e.Name
			must(0, e.Decode(&body))
		}
		line("event", e.Tick, kind, i.Cause, i.Source, i.Target, e.To, i.Generation, i.Index, i.Hitbox, i.Ray.Origin, i.Point, refusal.Reason, refusal.Over, body)
		if i.Body != 0 {
			line("  on", i.Body)
		}
		if i.Amount != 0 || i.Healed != 0 || i.Blocked || i.Killed {
			line("  outcome", i.Amount, i.Healed, i.Blocked, i.Killed)
		}
	}
	for _, j := range collect(r.Judgements(s.First, s.Last)) {
		line("judgement", j.Tick, int(j.Kind), j.Attacker, j.Generation, j.Index, j.Cause, modeNumbers[j.Mode], j.Claimed, j.Viewed, int(j.Clamp), j.Ray, int(j.Result))
		line("  ", j.Hit.Target, j.Hit.Hitbox, j.Hit.Point, j.Hit.Distance)
		if j.Hit.Body != 0 {
			line("  on", j.Hit.Body)
			bodies(must(r.DrawnBodies(j)))
		}
		for _, c := range j.Candidates {
			line(" candidate", c.ID, c.Rewound, c.Present)
		}
		for _, c := range must(r.Drawn(j)) {
			if j.Kind == systems.ShotAttack {
				line(" drawn", c.ID, c.Hitboxes(nil))
			}
		}
	}
	return b.String()
}

func idsOf(f *frame.Frame) (ids []ecs.ID) {
	for e := range (*store.Opaque)(f.Entities).Open().All() {
		ids = append(ids, ecs.ID(e.ID))
	}
	return ids
}

// attackNumbers is how the transcripts write the kind of each impact.
var attackNumbers = map[systems.AttackKind]int{
	systems.ShotAttack: 3, systems.SwingAttack: 4, systems.BurstAttack: 5, systems.ProjectileAttack: 6, systems.EffectAttack: 8, systems.OtherAttack: 9,
}

// modeNumbers is how the transcripts write each mode.
var modeNumbers = map[systems.RewindMode]string{systems.EveryNth: "0", systems.OnDemand: "1", systems.Capsule: "2", systems.NoRewind: "3"}

// None of the files is ever made again: they stand for what users have on their disks.
func TestVersion1OpensAndReadsAsItDid(t *testing.T) { readsAsItDid(t, "testdata/v1") }

// Its match entity has components on both sides of each 64th.
func TestVersion2OpensAndReadsAsItDid(t *testing.T) { readsAsItDid(t, "testdata/v2") }

// It has riders, bodies that stop shots, and a change of level.
func TestVersion3OpensAndReadsAsItDid(t *testing.T) { readsAsItDid(t, "testdata/v3") }

// It has a retune, over 128 tags and 32 attributes, and attributes that share a place.
func TestVersion4OpensAndReadsAsItDid(t *testing.T) { readsAsItDid(t, "testdata/v4") }

func TestWhatAnOldFileHasInItsOverflowIsInTodaysComponents(t *testing.T) {
	r := must(record.Open("testdata/v4.rec"))
	defer r.Close()
	f := frameAt(r, r.Summary().First+9)
	mage, jammed := f.Characters[0].ID, slices.Index(r.Schema().Tags, "State.Jammed")
	bits, base := ecs.Get[components.Tags](f.Entities, mage).Bits, ecs.Get[components.Attributes](f.Entities, mage).Base
	if jammed < 128 || bits[jammed/64]>>(jammed%64)&1 == 0 || len(base) != 35 || base[34] != 50 {
		t.Errorf("tag %d should be in %x, and 50 Mana last in %v", jammed, bits, base)
	}
	if granted := ecs.Get[components.Abilities](f.Entities, mage).Granted; !slices.Equal(granted, []uint64{1}) {
		t.Errorf("it is granted %v", granted)
	}
}

// Its poses are from packed clips.
func TestVersion5OpensAndReadsAsItDid(t *testing.T) { readsAsItDid(t, "testdata/v5") }

// Each of its floats says whether it is blended, and each impact what came of it.
func TestVersion6OpensAndReadsAsItDid(t *testing.T) {
	readsAsItDid(t, "testdata/v6")
	r := must(record.Open("testdata/v6.rec"))
	defer r.Close()
	checkSteps(t, r)
}

// It has blows that waited for their victim, a parry and a block.
func TestVersion7OpensAndReadsAsItDid(t *testing.T) {
	readsAsItDid(t, "testdata/v7")
	r := must(record.Open("testdata/v7.rec"))
	defer r.Close()
	checkParry(t, r)
}

// It has fields that keep their pace, verdicts between two snapshots, a turret's, and some whose blow removed its target.
func TestVersion8OpensAndReadsAsItDid(t *testing.T) { readsAsItDid(t, "testdata/v8") }

func readsAsItDid(t *testing.T, name string) {
	r := must(record.Open(name + ".rec"))
	defer r.Close()
	want := strings.Split(strings.ReplaceAll(string(must(os.ReadFile(name+".txt"))), "\r", ""), "\n")
	got := strings.Split(transcript(r), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("line %d is\n%s\nand was\n%s", i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Errorf("there are %d lines, and were %d", len(got), len(want))
	}
}
