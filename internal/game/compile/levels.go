package compile

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/level"
)

const maxLevels, maxNodes = 255, 1<<16 - 1

func (c *compiler) levels() {
	c.Levels.What, c.Props.What = "level", "prop"
	for i := range c.game.Props {
		n := &c.game.Props[i]
		*declare(c, &c.Props, n.Name, maxNodes, 0) = c.node(n)
		c.require(n.Body != nil || n.Trigger != nil, "it needs a Body or a Trigger")
		c.require(n.On == "", "it is in no level, so it cannot be On anything")
	}
	c.itemProps()
	if c.game.Level != nil || len(c.game.Levels) == 0 {
		c.Levels.Add("", rules.Level{Def: &level.Def{Static: c.game.Level}, Numbers: rules.Table[uint16]{What: "node"}, Faces: c.faces(c.game.Level)})
	}
	for i := range c.game.Levels {
		def := &c.game.Levels[i]
		l := declare(c, &c.Levels, def.Name, maxLevels, rules.Level{Def: def})
		l.Faces = c.faces(def.Static)
		for _, m := range def.Materials {
			c.positive("a Material's Resistance", m.Resistance)
		}
		l.Numbers.What = fmt.Sprintf("level %q, node", def.Name)
		for j := range def.Nodes {
			n := &def.Nodes[j]
			*declare(c, &l.Numbers, n.Name, maxNodes, 0) = c.node(n)
			base, named := l.Numbers.Index[n.On]
			c.require(n.On == "" || named && base < j && def.Nodes[base].Body != nil,
				"it is On %q, which is not an earlier node with a Body%s", n.On, hint(n.On != "" && !named, n.On, l.Numbers.Names))
		}
		l.Numbers.What = "node"
	}
}

// node checks one, and returns its number.
func (c *compiler) node(n *level.Node) uint16 {
	c.require(len(c.Nodes) < maxNodes, "a game may have at most %d nodes and props in all", maxNodes)
	c.require(n.Mesh == nil || n.Body != nil, "it has a Mesh, and so needs a Body")
	c.require(len(n.Extras) == 0 || json.Valid(n.Extras), "its Extras are not JSON")
	c.require(n.Position.Len() < 1e6 && n.Yaw == n.Yaw, "its Position or Yaw is out of range")
	if b := n.Body; b != nil {
		c.positive("a Body's HalfSize, Radius, Health and Resistance", b.HalfSize.X, b.HalfSize.Y, b.HalfSize.Z, b.Radius, b.Health, b.Resistance)
		c.require(b.Resistance == 0 || b.Resistance >= 1.0/256, "its Body's Resistance must be at least 1/256: for none, set its Attacks to BlocksNone")
		c.require(n.Mesh != nil || b.Radius > 0 || b.HalfSize != geom.Vec3{}, "its Body needs a HalfSize, a Radius or a Mesh")
		c.require(max(b.Characters, b.Attacks, b.Sight) <= components.BlocksNone, "its Body has an unknown Blocks")
	}
	if t := n.Trigger; t != nil {
		c.positive("a Trigger's HalfSize and Radius", t.HalfSize.X, t.HalfSize.Y, t.HalfSize.Z, t.Radius)
	}
	def := rules.NodeDef{Node: n, Bounds: collide.Bounds(n.Mesh)}
	if n.Mesh != nil {
		def.Faces = c.faces(n.Mesh)
	}
	c.Nodes = append(c.Nodes, def)
	return uint16(len(c.Nodes))
}

func (c *compiler) faces(shape geom.Level) func() *occlude.Mesh {
	if shape == nil || !c.Sight.On {
		return nil
	}
	mesh, ok := shape.(rules.Triangles)
	c.require(ok, "Sight needs a level's triangles: use a geom.Mesh, or give the %T a Triangles method like that one's", shape)
	return sync.OnceValue(func() *occlude.Mesh { return occlude.New(mesh.Triangles()) })
}
