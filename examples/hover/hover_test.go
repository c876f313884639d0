package hover_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/examples/hover"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/transport"
)

func TestFlightNeedsNoCorrectionOnAPoorLink(t *testing.T) {
	m, err := gametest.New(gametest.Config{
		Game: hover.Game, RunTwice: true,
		Link: transport.Link{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05},
	})
	if err != nil {
		t.Fatal(err)
	}
	ann, err := m.Join("Ann")
	if err != nil {
		t.Fatal(err)
	}
	for i := range 60 {
		ann.Input = ability.Input{Forward: 1, Yaw: float32(i) / 9, Held: []ability.Button{hover.Rise, hover.Rise, hover.Sink, 0}[i%4]}
		m.Run(300 * time.Millisecond)
	}
	ann.Input = ability.Input{}
	m.Run(5 * time.Second)
	// It began at 1 m, and rose at 4 m/s for 4.5 s more than it sank.
	if height := ann.Character().Position().Y; height < 18.5 || height > 19.5 {
		t.Errorf("it hovers at %v m, want 19", height)
	}
	if wrong := m.Mispredictions(); len(wrong) > 0 || len(m.Mistakes()) > 0 {
		t.Errorf("mispredictions %v, mistakes %v", wrong, m.Mistakes())
	}
}
