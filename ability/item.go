package ability

import (
	"cmp"
	"time"
)

// Holding is the parent of the tag that a character has for each item in its hand, such as
// "Holding.rifle". Everyone who sees the character sees its tags.
const Holding = "Holding"

// Item makes an ability a thing with a state of its own, such as a gun with a magazine. An item is
// either in one of a character's slots, or lies in the level as the prop of the ability's name. The
// game may declare that prop, to give it a shape.
//
// [Equip] makes a new item, and [Swap], [Drop] and [PickUp] move an item with its state.
type Item struct {
	// Attributes lists up to four that belong to the item, with their values in a new item. While
	// the item is in a slot that has a Button, they are the character's own attributes.
	Attributes Amounts
	// Life is how long the item lies where it was dropped. Unset, it is two minutes.
	Life time.Duration `unset:"two minutes"`
}

// Drop puts down the item in one of the character's own slots.
type Drop struct {
	Slot string `names:"slot"`
}

// Do drops the item a step ahead, if the slot has one.
func (d Drop) Do(c Context) { c.Drop(d.Slot) }

// PickUp takes the item within reach that lies nearest to the aim. When two characters reach for one
// item, the first command that the server runs gets it, and the other player is corrected.
type PickUp struct {
	// Slots lists where the item may go. It goes to the first that is empty. If none is, the
	// character drops what the first slot holds.
	Slots []string `names:"slot"`
	// Range is the reach from the character's middle, in metres. Unset, it is two.
	Range float32 `unset:"two"`
}

// Do takes the item, if there is one.
func (p PickUp) Do(c Context) { c.PickUp(cmp.Or(p.Range, 2), p.Slots) }
