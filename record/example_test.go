package record_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
)

// Record a match in which Ann shoots Bob, then find the shot in the file.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "match.rec")

	recorder, err := record.Create(path)
	if err != nil {
		log.Fatal(err)
	}
	match, err := gametest.New(gametest.Config{Game: newGame(), Recorder: recorder})
	if err != nil {
		log.Fatal(err)
	}
	ann, _ := match.Join("Ann")
	_, _ = match.Join("Bob")
	match.Run(time.Second)
	ann.Press(fire)
	match.Run(time.Second)
	if err := recorder.Close(); err != nil { // the disk was slow, or full
		log.Fatal(err)
	}

	r, err := record.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	s := r.Summary()
	for shot, err := range r.Judgements(s.First, s.Last) {
		if err != nil {
			log.Fatal(err)
		}
		after, err := r.Frame(history.Moment{Tick: shot.Tick + uint32(s.SendEvery)})
		if err != nil {
			log.Fatal(err)
		}
		if target := after.Character(shot.Hit.Target); target != nil {
			fmt.Println(shot.Cause, "hit the", shot.Hit.Hitbox, "and left", target.Attribute(ability.Health))
		}
	}
	// Output: rifle hit the head and left 99
}
