package afterblow

import (
	"time"

	"github.com/afterblow/afterblow/ecs"
)

// Stats counts what a match has done since it began.
type Stats struct {
	Ticks uint64
	// StageTime is indexed by ecs.Stage, and includes the game's own systems.
	StageTime [ecs.Replication + 1]time.Duration
	// SystemTime is that same time, by system.
	SystemTime SystemTimes
	// Mistakes counts the things that the game's code asked for and were not
	// done. The log names the system and the cause of the first of each sort.
	Mistakes uint64
	// Players and Dropped are present counts: active, and waiting to resume.
	Players, Dropped int
	// Spectators is a present count too.
	Spectators int

	// Retunes counts the times that the match took new numbers.
	Retunes uint64
	// Stalls counts the times that a player's commands ran out for longer than
	// the stall limit.
	Stalls uint64
	// Activations counts accepted ones. Refusals is indexed by ability.Reason.
	Activations uint64
	Refusals    [16]uint64
	ComboSteps  uint64

	// Shots counts judged rays, and ShotsClamped those whose view was moved.
	Shots, ShotsClamped uint64
	// RewindTime is the sum of how far back those shots were judged.
	RewindTime      time.Duration
	PoseEvaluations uint64

	// SnapshotsSkipped were not sent, for congestion. EntitiesDeferred counts
	// each time that a change waited for a later snapshot.
	Snapshots, SnapshotBytes, SnapshotsSkipped, EntitiesDeferred uint64
	// EventsShed counts the cues and impacts, between other characters, that a full link was spared.
	EventsShed uint64
	// CommandMessages counts those received, each of which repeats several
	// commands, and CommandBytes is their size.
	CommandMessages, CommandBytes uint64
}

// SystemTimes is the time that each system has taken, in the order of the schedule.
type SystemTimes []SystemTime

// SystemTime is the time that one system has taken, with the hooks that it set off.
type SystemTime struct {
	Name string
	Time time.Duration
}

// Of returns one system's time, or zero if there is no such system.
func (t SystemTimes) Of(system string) time.Duration {
	for _, s := range t {
		if s.Name == system {
			return s.Time
		}
	}
	return 0
}
