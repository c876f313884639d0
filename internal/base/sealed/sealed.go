// Package sealed closes an interface to other modules, so that a release may add to it.
package sealed

// Interface is embedded in such an interface.
type Interface interface{ sealed() }

// Mark is embedded in what implements one.
type Mark struct{}

func (Mark) sealed() {}
