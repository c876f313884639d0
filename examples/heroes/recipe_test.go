package main

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/examples/heroes/rules"
	"github.com/afterblow/afterblow/gametest"
)

var boom = client.ThirdPerson{Back: 3.2, Right: 0.7, Up: 0.45}

// next runs one frame. The input's Yaw and Pitch are the camera's, and shown is the last frame, or nil.
func next(c *client.Client, shown *client.Frame, in ability.Input) (*client.Frame, client.Camera, error) {
	frame, err := c.Frame(boom.Aim(shown, in), client.View{})
	return frame, boom.Camera(frame, in.Yaw, in.Pitch), err
}

func TestTheManualsRecipePutsTheCameraBehindTheHero(t *testing.T) {
	m, err := gametest.New(gametest.Config{Game: rules.New()})
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Join("Ann")
	if err != nil {
		t.Fatal(err)
	}
	m.Run(time.Second)
	if frame, camera, err := next(p.Client(), nil, ability.Input{}); err != nil || camera.Position.Z > frame.Eye.Z-3 || camera.Point.Z < frame.Eye.Z {
		t.Errorf("the eye is at %v, and the camera is %+v: %v", frame.Eye, camera, err)
	}
}
