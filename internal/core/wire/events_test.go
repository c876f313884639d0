package wire

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/afterblow/afterblow/ecs"
)

func TestABatchComesBackWholeAndADamagedOnePanicsNobody(t *testing.T) {
	full := Event{
		Kind: EventMessage, Age: 3, Source: math.MaxUint32, Generation: math.MaxUint32, Index: 128, Code: math.MaxUint16, Name: "not \xff UTF-8",
		X: math.MinInt32, Y: -1, Z: math.MaxInt32, Target: 7, Hitbox: 300, Body: []byte{0xa0}, Needs: []ecs.ID{1, math.MaxUint32}, Flown: 9, Wall: 11,
		Amount: -2560, Outcome: Capped | Blocked, From: [3]int32{1, -2, 3}, Waited: 20,
	}
	for field, v := range reflect.ValueOf(full).Fields() {
		if v.IsZero() {
			t.Errorf("the test leaves out %s", field.Name)
		}
	}
	shot := Event{Kind: EventShot, Age: 1, Source: 150, Generation: 120_001, Index: 128, Code: 2, X: 3000, Y: 300, Z: -3000, Target: 90, Hitbox: 4}
	sent, got := Batch{Snapshot: 77, Events: []Event{shot, full, {}, shot}}, Batch{}
	data := Encode(new(Encoder), &sent)
	if err := Decode(data, &got); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("it came back as %+v, %v", got, err)
	}
	if size := len(Encode(new(Encoder), &Batch{Events: []Event{shot, shot, shot, shot}})); size > 4*16 {
		t.Errorf("four shots take %d B", size)
	}
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		damaged := append([]byte(nil), data...)
		damaged[random.IntN(len(data))] = byte(random.Uint32())
		if Decode(damaged, &got) != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
