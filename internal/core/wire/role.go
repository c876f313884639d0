package wire

// Role is what the framework does with a field of a built-in component, as the field's `role`
// tag says. It holds for all that is inside the field.
type Role string

// The roles.
const (
	RolePosition  Role = "position"  // in the world, which is not state for a rider
	RoleVelocity  Role = "velocity"  // decays to rest, in spite of rounding
	RoleTeleports Role = "teleports" // nothing is blended across a change
	RoleGiven     Role = "given"     // by others, so a change need not be a correction
	RoleHeader    Role = "header"    // travels in each snapshot's header instead

	// These are sent only in a game that has the feature.
	RoleLean    Role = "lean"
	RoleTwist   Role = "twist"
	RoleItems   Role = "items"
	RoleLevels  Role = "levels"
	RoleSolid   Role = "solid"
	RoleTunable Role = "tunable"

	// Of these arrays, only the elements that a game can use are sent.
	RoleAxes     Role = "axes"
	RoleEffects  Role = "effects"
	RoleEquipped Role = "equipped"
	RoleLayers   Role = "layers"
	RolePaid     Role = "paid"
	RoleProducts Role = "products"
	RoleRunning  Role = "running"
	RoleStowed   Role = "stowed"

	// The parts of an attribute.
	RoleBase  Role = "base"
	RoleBonus Role = "bonus"
	RoleSpent Role = "spent"
	RoleCarry Role = "carry"

	RoleBits Role = "bits" // a slice with a bit for each thing that the game declares
	RoleKeys Role = "keys" // a slice that is empty unless they are too many to hold at once
)

// Part is a field with a role. For an array, Index is the element that holds the column.
type Part struct {
	Role  Role
	Index int
}

// Has reports whether the column lies in a field with the role.
func (c *Column) Has(role Role) bool {
	for _, p := range c.Parts { // inlined into another search, slices.ContainsFunc allocates its closure
		if p.Role == role {
			return true
		}
	}
	return false
}
