package record

import "github.com/afterblow/afterblow/anim"

func (c *Character) State() anim.State { return c.from.Animation.State }
