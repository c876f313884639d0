package afterblow

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/systems"
)

// Setup returns the value that a match was started with, such as its mode and each player's
// loadout: server.MatchConfig.Setup. It is zero if there is none, and on a client.
//
// Call it in a server system's constructor. It panics if the value is neither a T nor the
// JSON of one, and that match then does not start.
func Setup[T any](w *systems.World) (setup T) {
	switch given := ecs.Resource[engine.MatchData](w.Entities()).Setup.(type) {
	case nil:
	case T:
		return given
	case json.RawMessage:
		decoder := json.NewDecoder(bytes.NewReader(given))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&setup); err != nil {
			panic(fmt.Errorf("the match's setup is not a %T: %w", setup, err))
		}
	default:
		panic(fmt.Errorf("the match's setup is a %T, not a %T", given, setup))
	}
	return setup
}

// SetResult sets the Value of the match's server.Result. It does not end the match, as
// systems.World.End does. Give it a pointer early and keep that up to date, and a match
// that is abandoned or shut down has its score too. A lobby gets the value as JSON.
func SetResult[T any](w *systems.World, result T) {
	ecs.Resource[engine.MatchData](w.Entities()).Result = result
}
