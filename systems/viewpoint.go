package systems

import "github.com/afterblow/afterblow/geom"

// camera is where a player looks from when that is not its character's eye.
type camera struct {
	// at is the feet of its last character, whose eye was height above them, or else the eye.
	at     geom.Vec3
	height float32
	// It is good in the level that began at the tick levelAt, if placed is true.
	placed  bool
	levelAt uint32
	// over is the ended life, if any, whose body the game placed it in spite of.
	over Ref
}

// LookFrom says where a player who has no living character looks from, for the game's
// ViewDistance and Sight. It holds until the player spawns, or the level changes.
func (p *Player) LookFrom(eye geom.Vec3) {
	switch c := p.character; {
	case !(eye.Len() <= 2*geom.MaxCoordinate):
		p.w.caller.Mistake("it had a player look from %v, which is not a place", eye)
	case c != nil && c.Alive():
		p.w.caller.Mistake("it called LookFrom for a player whose character is alive, and who therefore looks from that")
	default:
		if p.camera = (camera{at: eye, placed: true, levelAt: p.w.levelAt}); c != nil {
			p.camera.over = Ref(c.figure.Ref())
		}
	}
}

// Viewpoint returns the place from which the game's ViewDistance is measured: the player's
// character, where its last was despawned, or the place given to LookFrom. A player who has had
// none of them in this level has no viewpoint, and is sent nothing that would need one.
func (p *Player) Viewpoint() (at geom.Vec3, ok bool) {
	if c := p.eyes(); c != nil {
		return c.Position(), true
	}
	return p.camera.at, p.camera.placed && p.camera.levelAt == p.w.levelAt
}

// eyes returns the character that the player looks from, or nil if it has a camera or nothing.
func (p *Player) eyes() *Character {
	c, k := p.character, &p.camera
	if c != nil && k.over == Ref(c.figure.Ref()) && k.levelAt == p.w.levelAt {
		return nil
	}
	return c
}

// leaveCamera keeps the view of a character that is being despawned.
func (p *Player) leaveCamera() {
	if c := p.eyes(); c != nil {
		p.camera = camera{at: c.Position(), height: c.Eye().Y - c.Position().Y, placed: true, levelAt: p.w.levelAt}
	}
	p.camera.over = Ref{}
}
