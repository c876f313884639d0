package wire

import "github.com/afterblow/afterblow/ecs"

// Playback is a stretch of a match for a client to watch, on the ordered lane. It is what a
// spectator, a kill-cam and a replay are made of.
type Playback struct {
	_ struct{} `cbor:",toarray"`
	// Number counts what a player has been shown.
	Number uint32
	// Subject is the player or the character whose view to draw. To a player, zero
	// ends the showing. A spectator chooses for itself.
	Subject ecs.ID
	// Start is the number of the sample at which to begin, unless it is zero.
	Start uint32
	// Past is true if it may come faster than it is to be played, and Last if no more follows.
	Past, Last bool
	// Afresh is true if what was sent before is void from the next sample on.
	Afresh bool
	// Parts are samples, each followed by any Batches of its events.
	Parts [][]byte
}

// IsPlayback reports whether an ordered message from the server is a Playback.
func IsPlayback(message []byte) bool { return len(message) > 0 && message[0] == majorArray|7 }

// IsSample reports whether a part of a Playback is a sample:
//
//	[number, count of viewpoints, bits(viewpoint..., entry...)]
//
// The entries are a snapshot's, and the baseline of a delta is the sample before.
func IsSample(part []byte) bool { return len(part) > 0 && part[0] == majorArray|3 }

// BehindUnits is how many of a Viewpoint's Behind make a tick.
const BehindUnits = 16

// Viewpoint is how one player saw a sample.
type Viewpoint struct {
	Player, Character ecs.ID
	// Ran is its last command, and Behind how long before the sample that command drew the others.
	Ran, Behind uint32
}

// WriteSample starts a sample.
func WriteSample(w *Writer, number, tick uint32, views []Viewpoint) {
	w.Reset()
	w.counters = [2]uint32{number, uint32(len(views))}
	for _, v := range views {
		w.number(uint32(v.Player), 4)
		w.number(uint32(v.Character), 4)
		w.number(zigzag(int32(tick-v.Ran)), 8)
		w.number(v.Behind, 8)
	}
}

// ReadSample reads the start of one, and appends its viewpoints.
func ReadSample(r *Reader, sendEvery int, views []Viewpoint) (uint32, []Viewpoint) {
	number := r.counters[0]
	for i := uint32(0); i < r.counters[1] && r.Err == nil; i++ {
		views = append(views, Viewpoint{
			Player: ecs.ID(r.number(4)), Character: ecs.ID(r.number(4)),
			Ran: number*uint32(sendEvery) - uint32(unzigzag(r.number(8))), Behind: r.number(8),
		})
	}
	return number, views
}
