// Package warned lets a kit's loader tell a server which of a game's warnings it has logged, with no field in the public API.
package warned

// List is embedded in afterblow.Game, and so goes with its copies.
type List struct{ texts []string }

func (l *List) list() *[]string { return &l.texts }

// Of returns a game's.
func Of(game interface{ list() *[]string }) *[]string { return game.list() }
