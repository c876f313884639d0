package hook

import (
	"slices"
	"testing"
)

func call(l List[func()], c *Caller) { l.Call(c, func(f func()) { f() }) }

func TestAMistakeIsReportedOnceForTheSystemThatAddedTheHook(t *testing.T) {
	var reports []string
	c := &Caller{Report: func(system, cause string) { reports = append(reports, system+": "+cause) }}
	var l List[func()]
	for _, c.Running = range []string{"one", "two"} {
		l.Add(c, func() { c.Mistake("number %d", c.Mistakes) })
	}
	c.Running = "caller"
	call(l, c)
	call(l, c)
	c.Mistake("number %d", 4)
	c.Mistake("another")
	if want := []string{"one: number 0", "two: number 1", "caller: number 4", "caller: another"}; !slices.Equal(reports, want) || c.Mistakes != 6 {
		t.Errorf("%d mistakes were reported as %q", c.Mistakes, reports)
	}
}

func TestOnlyChainsOfHooksAreCut(t *testing.T) {
	for _, each := range []struct{ depth, leaves, want int }{
		{1, 3 * MaxChained, 3 * MaxChained}, {2, 3 * MaxChained, 3 * MaxChained},
		{3, MaxChained, MaxChained}, {3, MaxChained + 1, MaxChained},
		{MaxDepth, 1, 1}, {MaxDepth + 1, 1, 0},
	} {
		c, ran := new(Caller), 0
		var descend func(left int)
		descend = func(left int) {
			if left > 1 {
				call(List[func()]{{f: func() { descend(left - 1) }}}, c)
				return
			}
			for range each.leaves {
				call(List[func()]{{f: func() { ran++ }}}, c)
			}
		}
		for tick := 1; tick <= 2; tick++ {
			c.Renew()
			if descend(each.depth); ran != tick*each.want || int(c.Mistakes) != tick*(each.leaves-each.want) {
				t.Errorf("%+v: %d ran by tick %d, with %d mistakes", each, ran, tick, c.Mistakes)
			}
		}
	}
}
