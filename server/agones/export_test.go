package agones

import "time"

// Every returns c with its one-second period replaced.
func (c Config) Every(period time.Duration) Config {
	c.period = period
	return c
}

// Every returns c with its one-second period replaced.
func (c AllocatorConfig) Every(period time.Duration) AllocatorConfig {
	c.period = period
	return c
}

var AllocationBody = allocationBody
