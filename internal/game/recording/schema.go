package recording

import (
	"fmt"
	"math"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// The limits of a schema.
const (
	maxComponents = 256
	maxFields     = 4096
	maxTags       = 2048
	maxNames      = 1024
	maxRigs       = 255
	maxTriangles  = 1 << 21
	maxLevels     = 256
	maxNodes      = 1<<16 - 1
)

// maxRigBytes bounds the tables of all the rigs, which a few baked bytes can
// make large.
const maxRigBytes = 512 << 20

// CountRig adds a rig to a total, and fails once that is past the limit.
func CountRig(total *int, rig *anim.Rig) error {
	if *total += rig.Size(); *total > maxRigBytes {
		return fmt.Errorf("the rigs' tables are past the limit of %d MB", maxRigBytes>>20)
	}
	return nil
}

// Schema is all that a file says of its game.
type Schema struct {
	// Format is the file's version, which is not coded here.
	Format int

	Game, GameVersion, Match string
	TickRate, SendEvery      int

	Components               []Component
	Tags, Abilities, Effects []string
	Attributes               []Attribute
	Projectiles              []Projectile
	Kinds                    []Kind
	// Rigs are baked, in package anim's own versioned format.
	Rigs   [][]byte
	Meshes []Mesh
	// Levels has at least one, and Opening is the index of the one that the match began in.
	Levels  []Named
	Opening int
	// Nodes is in the order of components.Node.Number.
	Nodes []Named
}

// Mesh has three indices to a triangle.
type Mesh struct {
	Vertices []geom.Vec3
	Indices  []uint32
}

// Named is a level, or one of the game's nodes or props.
type Named struct {
	Name string
	// Mesh is an index in Schema.Meshes, plus one.
	Mesh int
}

// Component is a replicated component, flattened.
type Component struct {
	Name   string
	Fields []Field
}

// FieldType is what a field's integer stands for.
type FieldType uint8

// A Float is its integer times the field's Step.
const (
	Signed FieldType = iota
	Unsigned
	Bool
	Entity
	Float
	Angle
)

// Field is one scalar of a component.
type Field struct {
	Name     string
	Type     FieldType
	Step     float32
	Blending wire.Blending
}

// Attribute is the limits of one of a character's numbers.
type Attribute struct {
	Name     string
	Min, Max float32
	// Limit is the index, plus one, of an attribute that caps this one.
	Limit int
	// Place is its index in the arrays of the attributes component.
	Place int
}

// Projectile is what a flight follows from.
type Projectile struct {
	Name            string
	Gravity, Radius float32
}

// Kind is a sort of character.
type Kind struct {
	Name string
	// Rig is an index in Schema.Rigs, plus one.
	Rig                 int
	Standing, Crouching Body
	// Lacks lists the attributes that it does not have.
	Lacks []int
}

// Body is a character's one capsule in a stance.
type Body struct{ Radius, Height, Eye float32 }

// DecodeSchema reads the contents of a SchemaBlock.
func DecodeSchema(format int, contents []byte) (*Schema, error) {
	s, c := &Schema{Format: format}, &coder{data: contents, reading: true, format: format}
	s.code(c)
	c.require(len(c.data) == 0, "something follows the schema")
	return s, c.err
}

func (s *Schema) code(c *coder) {
	c.text(&s.Game)
	c.text(&s.GameVersion)
	c.text(&s.Match)
	number(c, "the tick rate", &s.TickRate, math.MaxUint16)
	number(c, "the ticks between snapshots", &s.SendEvery, math.MaxUint16)
	c.require(s.TickRate > 0 && s.SendEvery > 0, "a rate is zero")
	list(c, "the count of components", &s.Components, maxComponents, func(c *coder, v *Component) {
		c.text(&v.Name)
		var blended bool
		if !c.since(6) {
			c.flag(&blended)
		}
		list(c, "the count of fields", &v.Fields, maxFields, func(c *coder, f *Field) {
			c.text(&f.Name)
			if number(c, "a field's type", &f.Type, Angle); f.Type >= Float {
				c.float(&f.Step)
				c.require(f.Step > 0 && f.Step <= 1e9, "a field's step is out of range")
				if c.since(6) {
					number(c, "a field's blending", &f.Blending, wire.BlendedUnlessWhole)
				} else if blended {
					f.Blending = wire.Blended
				}
			}
		})
	})
	list(c, "the count of tags", &s.Tags, maxTags, (*coder).text)
	list(c, "the count of abilities", &s.Abilities, maxNames, (*coder).text)
	list(c, "the count of effects", &s.Effects, maxNames, (*coder).text)
	list(c, "the count of attributes", &s.Attributes, maxNames, func(c *coder, a *Attribute) {
		c.text(&a.Name)
		c.float(&a.Min)
		c.float(&a.Max)
		number(c, "an attribute's limit", &a.Limit, len(s.Attributes))
		if c.since(4) {
			number(c, "an attribute's place", &a.Place, maxNames)
		}
	})
	for i := 0; !c.since(4) && i < len(s.Attributes); i++ {
		s.Attributes[i].Place = i
	}
	list(c, "the count of projectiles", &s.Projectiles, maxNames, func(c *coder, p *Projectile) {
		c.text(&p.Name)
		c.float(&p.Gravity)
		c.float(&p.Radius)
	})
	list(c, "the count of rigs", &s.Rigs, maxRigs, (*coder).bytes)
	list(c, "the count of kinds", &s.Kinds, maxNames, func(c *coder, k *Kind) {
		c.text(&k.Name)
		number(c, "a kind's rig", &k.Rig, len(s.Rigs))
		for _, b := range [...]*Body{&k.Standing, &k.Crouching} {
			c.float(&b.Radius)
			c.float(&b.Height)
			c.float(&b.Eye)
		}
		if c.since(4) {
			list(c, "the count of attributes lacked", &k.Lacks, maxNames, func(c *coder, i *int) { number(c, "an attribute", i, len(s.Attributes)) })
		}
	})
	if !c.since(3) {
		s.Meshes, s.Levels = make([]Mesh, 1), []Named{{Mesh: 1}}
		c.mesh(&s.Meshes[0])
		return
	}
	named := func(c *coder, n *Named) {
		c.text(&n.Name)
		number(c, "a mesh's number", &n.Mesh, len(s.Meshes))
	}
	list(c, "the count of meshes", &s.Meshes, maxLevels+maxNodes, (*coder).mesh)
	list(c, "the count of levels", &s.Levels, maxLevels, named)
	c.require(len(s.Levels) > 0, "there is no level")
	number(c, "the opening level", &s.Opening, len(s.Levels)-1)
	list(c, "the count of nodes", &s.Nodes, maxNodes, named)
}

func (c *coder) mesh(m *Mesh) {
	list(c, "the count of vertices", &m.Vertices, 3*maxTriangles, (*coder).vec)
	list(c, "the count of indices", &m.Indices, 3*maxTriangles, func(c *coder, i *uint32) {
		word(c, i)
		c.require(*i < uint32(len(m.Vertices)), "a triangle names a vertex that is not there")
	})
	c.require(len(m.Indices)%3 == 0, "the last triangle lacks a corner")
}

// Width returns how many fields the components in a mask have.
func (s *Schema) Width(mask store.Mask) (n int) {
	for i := range mask.All() {
		n += len(s.Components[i].Fields)
	}
	return n
}
