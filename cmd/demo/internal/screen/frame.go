// Package screen says what the page shows: a [Frame], made by [Of] from a client's or from
// a recording's. A frame holds all that is on the screen, so the page need
// remember nothing of the frames before it. ../page/web/types.js declares the same JSON.
package screen

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// Frame is one picture, live or recorded. Its times are in seconds.
type Frame struct {
	// Serial numbers a live frame, and At is a recorded one's place.
	Serial int     `json:"serial"`
	At     float64 `json:"at"`
	// Notice says why there is nothing to draw, why it stands still, or what became of the kit.
	Notice string `json:"notice"`
	Board
	Feed   []Kill `json:"feed,omitzero"`
	Rewind string `json:"rewind"`
	// Sight is true while enemies that are out of sight are not sent.
	Sight bool `json:"sight"`
	// Swords is true while the bots use nothing else.
	Swords bool `json:"swords"`
	// Perks says what each of arena.Perks does, while they are on sale.
	Perks []string `json:"perks,omitzero"`

	// Level is the map's name. Its Solids are sent only to a page that has another's.
	Level      string      `json:"level"`
	Solids     []Solid     `json:"solids,omitzero"`
	Movers     []Mover     `json:"movers,omitzero"`
	Props      []Prop      `json:"props,omitzero"`
	Characters []Character `json:"characters,omitzero"`
	Grenades   []Grenade   `json:"grenades,omitzero"`
	Medkits    []Point     `json:"medkits,omitzero"`
	// Events are those of the last EventLife, and any that are Fresh.
	Events []Event `json:"events,omitzero"`
	Self   *Self   `json:"self,omitzero"`
	Net    *Net    `json:"net,omitzero"`
}

// Character is anyone, as drawn.
type Character struct {
	ID       ecs.ID    `json:"id"`
	Player   ecs.ID    `json:"player"`
	Team     uint8     `json:"team"`
	Position Point     `json:"position"`
	Yaw      float32   `json:"yaw"`
	Health   float32   `json:"health"`
	Down     bool      `json:"down"`
	Holding  string    `json:"holding"`
	Montage  string    `json:"montage"`
	Tags     []string  `json:"tags,omitzero"`
	Body     []Capsule `json:"body"`
	Sword    *Capsule  `json:"sword,omitzero"`
	Rifle    *Capsule  `json:"rifle,omitzero"`
}

// drawnTags are those that change a character's look.
var drawnTags = []string{arena.Shielded, arena.Stunned, arena.Guarding, "State.Hasted", "State.Ailing.Slowed", "State.Ailing.Poisoned"}

func characterOf(p *client.Character) Character {
	socket := func(name string) *Capsule {
		if s, ok := p.Socket(name); ok && (p.Kind != arena.Monster || name != "rifle") {
			return &Capsules([]geom.Capsule{s})[0]
		}
		return nil
	}
	return Character{
		ID: p.ID, Player: p.Player, Team: p.Team, Position: PointOf(p.Position), Yaw: p.Yaw, Down: p.Stance == components.Down, Montage: p.Montage, Holding: p.Holding(),
		Health: p.Attribute(ability.Health), Body: Capsules(p.Hitboxes(nil)), Sword: socket("weapon"), Rifle: socket("rifle"),
		Tags: slices.DeleteFunc(slices.Clone(drawnTags), func(tag string) bool { return !p.Has(tag) }),
	}
}

// Grenade is one in flight.
type Grenade struct {
	Name     string `json:"name"`
	Position Point  `json:"position"`
	Velocity Point  `json:"velocity"`
}

// EventLife is the longest that an event leaves anything on the screen.
const EventLife = 600 * time.Millisecond

// Event is something that happened a moment ago.
type Event struct {
	// Type is "shot", "swing", "blast", "cue", "refusal", "kill", "teleport" or "turn".
	Type string `json:"type"`
	// Name is the ability's, the projectile's or the cue's.
	Name string `json:"name"`
	// Source and Target are characters, but a kill's Source is a player.
	Source ecs.ID `json:"source"`
	Target ecs.ID `json:"target"`
	Point  Point  `json:"point"`
	// Detail is a hitbox, or the words of a refusal.
	Detail    string `json:"detail"`
	Predicted bool   `json:"predicted"`
	// Defence is as Defence returns it.
	Defence string  `json:"defence"`
	Yaw     float32 `json:"yaw"`
	Age     float64 `json:"age"`
	// Fresh is true the first time that a live event is sent, which is when it makes its sound.
	Fresh bool `json:"fresh"`
}

// Net feeds the net graph. Its times are in milliseconds, and its counts are totals.
type Net struct {
	RTT        float64 `json:"rtt"`
	SendWait   float64 `json:"sendWait"`
	ServerWait float64 `json:"serverWait"`
	DrawWait   float64 `json:"drawWait"`
	// Behind is how far behind the newest snapshot the frame is drawn. A spectator has no other delay.
	Behind  float64 `json:"behind"`
	Packets uint64  `json:"packets"`
	Lost    uint64  `json:"lost"`
	Up      uint64  `json:"up"`
	Down    uint64  `json:"down"`
	// Silent is true while nothing arrives, when the rest is out of date.
	Silent      bool   `json:"silent"`
	Corrections uint64 `json:"corrections"`
}

// RewindModes has the name of each, for flags and for the page.
var RewindModes = []string{systems.EveryNth: "nth", systems.OnDemand: "ondemand", systems.Capsule: "capsule", systems.NoRewind: "off"}

// RewindName returns "" for a mode of a later release.
func RewindName(mode systems.RewindMode) string {
	if int(mode) >= len(RewindModes) {
		return ""
	}
	return RewindModes[mode]
}

// Milliseconds converts a duration.
func Milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
