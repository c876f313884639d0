package main

import "slices"

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func mean(values []float64) float64   { return sum(values) / float64(len(values)) }
func median(values []float64) float64 { return quantile(values, 0.5) }

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)))]
}

// timed returns the CPU that f takes, in nanoseconds.
func timed(f func()) float64 {
	before := cpuTime()
	f()
	return float64(cpuTime() - before)
}

// pairs holds the costs of two things that were measured in turn, so that a
// change in the machine's speed falls on both.
type pairs struct{ over, under, ratios []float64 }

func (p *pairs) add(over, under float64) {
	p.over, p.under, p.ratios = append(p.over, over), append(p.under, under), append(p.ratios, over/under)
}

// line returns the least-squares line through some points: its value at zero, and its slope.
func line(x, y []float64) (intercept, slope float64) {
	var xy, xx float64
	for i := range x {
		dx := x[i] - mean(x)
		xy, xx = xy+dx*(y[i]-mean(y)), xx+dx*dx
	}
	return mean(y) - xy/xx*mean(x), xy / xx
}
