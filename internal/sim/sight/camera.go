package sight

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Camera is where a player looks from when that is not its character's eye.
type Camera struct {
	// At is the feet of its last character, whose eye was height above them, or else the eye.
	At     geom.Vec3
	height float32
	// It is good in the level that began at the tick levelAt, if placed is true.
	placed  bool
	levelAt uint32
	// over is the ended life, if any, whose body the game placed it in spite of.
	over scene.Ref
}

// Place puts it at an eye, in spite of a dead character's body, which may be nil.
func (k *Camera) Place(w *scene.World, eye geom.Vec3, over *scene.Figure) {
	if *k = (Camera{At: eye, placed: true, levelAt: w.LevelAt}); over != nil {
		k.over = over.Ref()
	}
}

// Placed reports whether it has a place in the present level.
func (k *Camera) Placed(w *scene.World) bool { return k.placed && k.levelAt == w.LevelAt }

// Replaces reports whether it is used in place of a character's eye.
func (k *Camera) Replaces(w *scene.World, f *scene.Figure) bool {
	return k.over == f.Ref() && k.levelAt == w.LevelAt
}

// Inherit keeps the view of a character that is being despawned.
func (k *Camera) Inherit(w *scene.World, f *scene.Figure) {
	if at := f.Transform.Position; !k.Replaces(w, f) {
		*k = Camera{At: at, height: f.Eye().Y - at.Y, placed: true, levelAt: w.LevelAt}
	}
	k.over = scene.Ref{}
}

// Eye returns the place that it looks from.
func (k *Camera) Eye() geom.Vec3 { return k.At.Add(geom.Vec3{Y: k.height}) }
