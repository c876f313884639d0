package afterblow

import (
	"time"

	"github.com/afterblow/afterblow/systems"
)

// Settings is how a server runs one match of a game. Clients need not agree on
// it. A field that is unset takes the default; for a time,
// ability.ZeroTime says zero.
type Settings struct {
	// Level names the one of Game.Levels that the match starts in.
	Level string
	// MaxPlayers counts those who have dropped and may resume. The default is 16.
	MaxPlayers int
	// MaxSpectators is how many may watch. The default is none, since a spectator is sent
	// everything, and on an open server anyone may ask to be one.
	MaxSpectators int
	// SpectatorDelay is how long the server holds back all that it sends them, up to 10 minutes.
	SpectatorDelay time.Duration

	// Rewind is how hits are judged. The default is systems.OnDemand, which is exact.
	Rewind systems.RewindMode
	// Every is the N of systems.EveryNth, up to 64. The default is 4. To set Every and
	// leave Rewind unset chooses that mode.
	Every int
	// RewindCap is how far back a shot may be judged. The default, 500 ms,
	// serves 300 ms of round trip at 5% loss and 128 Hz. It may span up to 120 sends.
	RewindCap time.Duration
	// BodyCap is how far back a character may still walk into the bodies that its
	// player saw, and so how long after a door closes it may be passed. The default
	// is nine tenths of RewindCap, and it may not exceed RewindCap.
	BodyCap time.Duration
	// WaitCap is the longest that a blow waits for its victim's view to reach it, and so the most
	// that a cheat can gain. The default is RewindCap, which it may not exceed.
	WaitCap time.Duration
	// MaxDelay is how far behind its newest snapshot a client may draw. The
	// default is 250 ms.
	MaxDelay time.Duration
	// StallLimit is how long a character waits for a command before the server
	// runs a neutral one in its place, up to 1 s. The default is 250 ms.
	StallLimit time.Duration

	// RetuneGrace is how long after a retune a client may still run its commands under
	// the numbers before it, while the new ones reach it. The default is 3 s.
	RetuneGrace time.Duration

	// Datagrams sends commands and snapshots as datagrams, not on streams.
	Datagrams bool
	// SnapshotBytes caps a snapshot on a good link. The default, 1,100, fits
	// in one packet. An entity that is larger still goes, less often.
	SnapshotBytes int

	// Silence is how long a client may send nothing before it is dropped. The
	// default is 10 s.
	Silence time.Duration
	// Grace is how long a dropped player may resume. The default is 30 s.
	Grace time.Duration
}
