package session

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/client"
)

// thirdPerson returns the camera that an input asks for, if any.
func thirdPerson(in *layout.Input) (client.ThirdPerson, bool) {
	t, targets := in.ThirdPerson, ability.Bodies
	if t.PassAllies == 0 {
		targets |= ability.Allies
	}
	if t.PassEnemies == 0 {
		targets |= ability.Enemies
	}
	return client.ThirdPerson{Back: t.Back, Right: t.Right, Up: t.Up, Radius: t.Radius, Targets: targets}, t != layout.ThirdPerson{}
}

func camera(f *client.Frame, in *layout.Input) layout.Camera {
	boom, ok := thirdPerson(in)
	if !ok {
		return layout.Camera{}
	}
	yaw, pitch := in.Yaw, in.Pitch
	if watched := f.Character(f.Watched); watched != nil {
		yaw, pitch = watched.Yaw, watched.Pitch
	}
	c := boom.Camera(f, yaw, pitch)
	return layout.Camera{Position: layout.Vec3(c.Position), Point: layout.Vec3(c.Point), Target: uint32(c.Target), Covered: flag(c.Covered)}
}
