package page

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// request is a message from the page.
type request struct {
	// Input is absent until the player has taken the seat.
	Input *input
	// Draw asks for a frame, List for the recent shots, and Shot for one of them.
	Draw, List bool
	Shot       int

	Buy    string
	Link   *link
	Rewind string

	// At is a time in a recording, in seconds, and Follow whose HUD to fill.
	At     float64
	Follow ecs.ID
}

type input struct {
	// Seen is the Serial of the frame that was on the screen.
	Seen                        int
	Forward, Strafe, Yaw, Pitch float32
	Held, Pressed               ability.Button
}

// link is in milliseconds and percent.
type link struct {
	RTT    float64 `json:"rtt"`
	Jitter float64 `json:"jitter"`
	Loss   float64 `json:"loss"`
}

// reply is a message to the page.
type reply struct {
	Setup *setup    `json:"setup,omitzero"`
	Frame *frame    `json:"frame,omitzero"`
	Shots []summary `json:"shots,omitzero"`
	Shot  *shot     `json:"shot,omitzero"`
}

// setup is what the page is told once.
type setup struct {
	// Mode is "local", "remote" or "replay".
	Mode    string                    `json:"mode"`
	Solids  []solid                   `json:"solids"`
	Buttons map[string]ability.Button `json:"buttons"`
	Perks   []string                  `json:"perks"`
	// Hitboxes names the capsules of every body.
	Hitboxes []string `json:"hitboxes"`
	Link     link     `json:"link"`
	// Seconds is a recording's length, and Notice what is wrong with it.
	Seconds float64 `json:"seconds"`
	Notice  string  `json:"notice"`
}

type solid struct {
	Material  level.Material `json:"material"`
	Team      int            `json:"team"`
	Min       point          `json:"min"`
	Max       point          `json:"max"`
	Triangles []point        `json:"triangles"`
}

func newSetup(mode string, ground *level.Map, hitboxes []string) setup {
	s := setup{Mode: mode, Hitboxes: hitboxes, Perks: arena.Perks, Buttons: map[string]ability.Button{
		"jump": arena.Jump, "crouch": arena.Crouch, "rifle": arena.Fire, "reload": arena.Reload, "grenade": arena.Throw,
		"combo": arena.Light, "heavy": arena.Heavy, "dash": arena.Dash, "heal": arena.Heal, "shield": arena.Shield, "haste": arena.Haste,
	}}
	for _, from := range ground.Solids() {
		s.Solids = append(s.Solids, solidOf(from))
	}
	return s
}

func solidOf(from level.Solid) solid {
	to := solid{Material: from.Material, Team: from.Team, Min: pointOf(from.Bounds.Min), Max: pointOf(from.Bounds.Max), Triangles: []point{}}
	for _, corner := range from.Triangles {
		to.Triangles = append(to.Triangles, pointOf(corner))
	}
	return to
}

// mover is one of the level's bodies: a solid in a frame of its own.
type mover struct {
	solid
	Position point `json:"position"`
	// Axes are the frame's X, Y and Z.
	Axes [3]point `json:"axes"`
}

func moversOf(bodies []level.Body) (all []mover) {
	for i := range bodies {
		if b := &bodies[i]; !b.Collider.Off {
			axis := func(v geom.Vec3) point { return pointOf(b.Rotation.Rotate(v)) }
			all = append(all, mover{solidOf(b.Solid()), pointOf(b.Position), [3]point{axis(geom.Vec3{X: 1}), axis(geom.Vec3{Y: 1}), axis(geom.Vec3{Z: 1})}})
		}
	}
	return all
}

type point [3]float32

func pointOf(v geom.Vec3) point { return point{v.X, v.Y, v.Z} }

// capsule is two ends and a radius.
type capsule [7]float32

func capsuleOf(c geom.Capsule) capsule {
	return capsule{c.A.X, c.A.Y, c.A.Z, c.B.X, c.B.Y, c.B.Z, c.Radius}
}

func capsulesOf(all []geom.Capsule) []capsule {
	out := make([]capsule, len(all))
	for i, c := range all {
		out[i] = capsuleOf(c)
	}
	return out
}

// frame is one picture, live or recorded. Its times are in seconds.
type frame struct {
	Serial int `json:"serial"`
	// Notice says why there is nothing to draw, why it stands still, or what became of the kit.
	Notice string `json:"notice"`
	Board
	Rewind string `json:"rewind"`

	Characters []character `json:"characters,omitzero"`
	Movers     []mover     `json:"movers,omitzero"`
	Grenades   []point     `json:"grenades,omitzero"`
	Medkits    []point     `json:"medkits,omitzero"`
	// Events are those since the last frame that the page was sent.
	Events []event `json:"events,omitzero"`
	Self   *self   `json:"self,omitzero"`
	Net    *netted `json:"net,omitzero"`
}

type character struct {
	ID       ecs.ID    `json:"id"`
	Player   ecs.ID    `json:"player"`
	Team     uint8     `json:"team"`
	Position point     `json:"position"`
	Yaw      float32   `json:"yaw"`
	Health   float32   `json:"health"`
	Down     bool      `json:"down"`
	Montage  string    `json:"montage"`
	Tags     []string  `json:"tags,omitzero"`
	Body     []capsule `json:"body"`
	Sword    *capsule  `json:"sword,omitzero"`
	Rifle    *capsule  `json:"rifle,omitzero"`
}

// drawnTags are those that change a character's look.
var drawnTags = []string{arena.Shielded, arena.Stunned, "State.Hasted", "State.Ailing.Slowed", "State.Ailing.Poisoned"}

type event struct {
	// Type is "shot", "swing", "blast", "cue", "refusal", "kill", "teleport" or "turn".
	Type string `json:"type"`
	// Name is the ability's, the projectile's or the cue's.
	Name string `json:"name"`
	// Source and Target are characters, or in a kill players.
	Source ecs.ID `json:"source"`
	Target ecs.ID `json:"target"`
	Point  point  `json:"point"`
	// Detail is a hitbox, or the reason for a refusal.
	Detail    string  `json:"detail"`
	Predicted bool    `json:"predicted"`
	Yaw       float32 `json:"yaw"`
	// Age is how long before the frame it happened, which matters to a slow page.
	Age float64 `json:"age"`

	at time.Time
}

// self is the character whose eyes and HUD the page shows.
type self struct {
	ID      ecs.ID   `json:"id"`
	Eye     point    `json:"eye"`
	Yaw     float32  `json:"yaw"`
	Pitch   float32  `json:"pitch"`
	Ammo    *float32 `json:"ammo,omitzero"`
	Gauges  []gauge  `json:"gauges,omitzero"`
	Effects []effect `json:"effects,omitzero"`
	Cast    *cast    `json:"cast,omitzero"`
	Combo   *combo   `json:"combo,omitzero"`
}

type gauge struct {
	Name      string  `json:"name"`
	Charges   int     `json:"charges"`
	Fraction  float32 `json:"fraction"`
	Remaining float64 `json:"remaining"`
}

type effect struct {
	Name   string `json:"name"`
	Stacks int    `json:"stacks"`
	// Left is zero for one that does not end.
	Left float64 `json:"left"`
}

type cast struct {
	Name     string  `json:"name"`
	Progress float32 `json:"progress"`
}

type combo struct {
	Section  string  `json:"section"`
	Progress float32 `json:"progress"`
	Opens    float32 `json:"opens"`
	Closes   float32 `json:"closes"`
	Buffered bool    `json:"buffered"`
	Hit      bool    `json:"hit"`
}

// netted feeds the net graph. Its times are in milliseconds, and its counts are totals.
type netted struct {
	RTT         float64 `json:"rtt"`
	SendWait    float64 `json:"sendWait"`
	ServerWait  float64 `json:"serverWait"`
	DrawWait    float64 `json:"drawWait"`
	Packets     uint64  `json:"packets"`
	Lost        uint64  `json:"lost"`
	Up          uint64  `json:"up"`
	Down        uint64  `json:"down"`
	Corrections uint64  `json:"corrections"`
}
