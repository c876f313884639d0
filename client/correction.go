package client

import (
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Others often change a character's attributes, the ends of its effects and the game's own
// components, as a healing beam does in every snapshot. The commands are then run again as
// for any difference, but that counts as a correction only if one of them turns out otherwise.
// So it is when a rocket hits someone short of its wall, and its blast is no longer due.

// changedByOthers reports whether a snapshot differs from the prediction only in such
// columns, and in none that a command has changed since the one that was last compared.
func (p *prediction) changedByOthers(compared uint32, predicted, actual []int32) bool {
	if history.Since(p.commands.next, p.replica.header.Ran) <= 0 {
		return false
	}
	for i, column := range p.drawer.owned.layout.Columns[:len(actual)] {
		if predicted[i] == actual[i] || column.Component == rules.Blasts {
			continue
		}
		if !othersChange(column) {
			return false
		}
		for n := compared; n != p.commands.next; n++ {
			if cmd := p.commands.made.At(n); cmd == nil || !cmd.predicted || len(cmd.row) != len(actual) || cmd.row[i] != predicted[i] {
				return false
			}
		}
	}
	return true
}

func othersChange(column *wire.Column) bool {
	return column.Component == rules.Attributes || column.Component > rules.Parent || column.Has(wire.RoleGiven)
}

// sameOutcome reports whether a command that has been run again left the state that it first
// did, with the snapshot's value wherever that differed from the prediction.
func (p *prediction) sameOutcome(first, again, predicted, actual []int32) bool {
	riding := p.pose().Base.Entity != 0
	for i, v := range first {
		if predicted[i] != actual[i] {
			v = actual[i]
		}
		if column := p.drawer.owned.layout.Columns[i]; again[i] != v && column.Component != rules.Blasts && (!riding || !column.Has(wire.RolePosition)) {
			return false
		}
	}
	return true
}

// takeRidersPosition takes a rider's position in the world from the server, which has its base
// elsewhere. Only its place on the base is state.
func (p *prediction) takeRidersPosition(predicted, actual []int32) {
	if p.drawer.owned.pose.Base.Entity == 0 {
		return
	}
	for i, column := range p.drawer.owned.layout.Columns[:len(actual)] {
		if column.Has(wire.RolePosition) {
			predicted[i] = actual[i]
		}
	}
}
