package wire

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/transport"
)

// Protocol is the version of everything in this package.
const Protocol = 5

// Why the server closed a connection, beside the transport's own codes.
const (
	CodeProtocol = transport.FirstApplicationCode + iota // another version
	CodeRules
	CodeTicket
	CodeFull
	CodeKicked
	CodeShutdown
	CodeEnded    // the match is over
	CodeCrashed  // a system panicked
	CodeReplaced // the player resumed on another connection
	CodeInvalid  // a message that breaks the protocol
	CodeNoMatch  // no such match, or no such seat to resume
)

// Hello is the client's first message.
type Hello struct {
	Protocol uint32 `cbor:"0,keyasint"`
	Rules    []byte `cbor:"1,keyasint"`
	Name     string `cbor:"2,keyasint,omitempty"`
	Ticket   string `cbor:"3,keyasint,omitempty"`
	// Resume is an earlier Welcome's token.
	Resume string `cbor:"4,keyasint,omitempty"`
	// Spectate asks to watch.
	Spectate bool `cbor:"5,keyasint,omitempty"`
}

// Welcome is the server's first message.
type Welcome struct {
	Player ecs.ID `cbor:"0,keyasint"`
	// Resume is a secret, a colon and the match's ID.
	Resume string `cbor:"1,keyasint"`
	// Snapshot is the number of the last snapshot before the client's first.
	Snapshot uint32 `cbor:"2,keyasint"`
	// StallLimit and MaxDelay are in ticks.
	StallLimit uint16 `cbor:"3,keyasint"`
	MaxDelay   uint16 `cbor:"4,keyasint"`
	Datagrams  bool   `cbor:"5,keyasint,omitempty"`
	// Character and Teleports are, on a resume, the own character as the player
	// last saw it.
	Character ecs.ID `cbor:"6,keyasint,omitempty"`
	Teleports uint8  `cbor:"7,keyasint,omitempty"`
	// Sight is true if the game has line of sight.
	Sight bool `cbor:"8,keyasint,omitempty"`
	// Spectator is true for a client that will be sent only Playbacks, and the other fields are zero.
	Spectator bool `cbor:"9,keyasint,omitempty"`
}

// Request is each later message from the client, other than a Receipt: one of
// the game's own.
type Request struct {
	_    struct{} `cbor:",toarray"`
	Type uint16
	Body cbor.RawMessage
}

// CheckName returns why a player's name cannot be shown as it is, or nil.
func CheckName(name string) error {
	switch limit := len(components.Name{}); {
	case len(name) > limit:
		return fmt.Errorf("the name is %d bytes long, and the limit is %d", len(name), limit)
	case !utf8.ValidString(name), strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return fmt.Errorf("the name %q is not printable UTF-8", name)
	}
	return nil
}
