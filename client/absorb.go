package client

import (
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// absorb takes the server's state with no correction, if it differs from the prediction
// only in what no command has read since the one that was last compared. A healing
// beam then costs nothing.
func (c *Client) absorb(compared uint32, predicted, actual []int32) bool {
	ran, last := c.header.Ran, c.next-1
	if history.Since(last, ran) < 0 {
		return false
	}
	var reads engine.Reads
	for n := compared + 1; n != last+1; n++ {
		cmd := c.made.At(n)
		if cmd == nil || !cmd.predicted {
			return false
		}
		reads.Add(&cmd.reads)
	}
	for i, column := range c.owned.layout.Columns[:len(actual)] {
		if predicted[i] == actual[i] {
			continue
		}
		for n := ran; n != last+1; n++ {
			if c.made.At(n).row[i] != predicted[i] {
				return false
			}
		}
		if !reads.Blind(column, predicted[i], actual[i], last) {
			return false
		}
	}
	for i, v := range actual {
		for n, differs := ran, predicted[i] != v; differs && n != last+1; n++ {
			c.made.At(n).row[i] = v
		}
	}
	c.restore(c.made.At(last).row, last)
	return true
}
