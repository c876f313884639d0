package anim

import (
	"math"
	"time"
)

// Time is a span of animation time. Second divides by the usual tick rates, so ticks add up exactly.
type Time int32

// Second is one second, and Forever is later than any time in a clip.
const Second, Forever Time = 921600, math.MaxInt32

// TimeOf returns the Time nearest to d. It saturates at about 38 minutes.
func TimeOf(d time.Duration) Time {
	return nearestTime(float64(d) * float64(Second) / float64(time.Second))
}

func nearestTime(ticks float64) Time {
	return Time(max(math.MinInt32, min(math.MaxInt32, math.Round(ticks))))
}

// Duration returns t to the nearest nanosecond.
func (t Time) Duration() time.Duration {
	return time.Duration(math.Round(float64(t) * float64(time.Second) / float64(Second)))
}

// Flags are the facts about a character that conditions test. The five high bits are the game's own.
type Flags uint8

// The built-in flags.
const (
	Crouched Flags = 1 << iota
	Airborne
	Dead
)

// Indices of the built-in parameters in State.Params.
const (
	Strafe  = iota // velocity to the right, where 1 is the base run speed
	Forward        // velocity ahead, likewise
	Pitch          // radians, positive up
)

// State is the small replicated record from which a pose is rebuilt. The zero value is at rest in the
// graph's first state, and every value is safe to advance and evaluate. A game writes Params, Twist and Lean; Rig.Advance,
// Rig.Play, Rig.Stop and SetRate keep the rest. The fields that change most come first, and those not in
// use are zero, so that deltas are short.
type State struct {
	Phase       uint16     `net:"coarse=7"` // through the current state's cycle, in 65536ths
	Params      [6]float32 `net:"step=1/128"`
	MontageTime Time       `net:"coarse=10"` // in the current section

	Current   uint8 // index into Graph.States
	Previous  uint8 // the state that is fading out
	Fade      uint8 // the previous state's weight, in 255ths
	FadeRate  uint8 // 255ths lost in 1/128 s
	FadePhase uint8 // where the previous state was left, in 255ths of its cycle

	Montage uint8 // 0 for none, or an index into Rig.Montages plus 1
	Section uint8
	Plays   uint8 // counts calls of Rig.Play, so that records are not blended across a restart

	Blend      uint8 // how much of a montage's blend in or out is left, in 255ths
	OutMontage uint8 // the montage that is fading out, numbered like Montage
	OutSection uint8
	OutTime    uint8 // where it was left, in 255ths of its section
	OutWeight  uint8 // its weight then, in 255ths

	// RateOffset is the montage's play rate minus 1, in 1024ths.
	RateOffset int16

	LayerWeight [MaxLayers]uint8  `role:"layers"` // in 255ths
	LayerPhase  [MaxLayers]uint16 `net:"coarse=7" role:"layers"`
	// Twist is how far the upper body is turned from the legs, in radians. The upper body faces ahead.
	Twist float32 `net:"step=1/256" role:"twist"`
	// Lean is how far the head is moved to the right, in metres.
	Lean float32 `net:"step=1/1024,blended" role:"lean"`
}

const (
	rateOne = 1024
	maxRate = 32
)

// SetRate sets the play rate of the current section, to the nearest 1/1024 from 0 (held) to 32.
func (s *State) SetRate(rate float32) {
	if !(rate > 0) {
		rate = 0
	}
	s.RateOffset = int16(math.Round(float64(min(rate, maxRate))*rateOne) - rateOne)
}

// Rate returns the play rate of the current section.
func (s *State) Rate() float32 { return float32(s.rate()) / rateOne }

func (s *State) rate() int64 { return max(0, int64(s.RateOffset)+rateOne) }
