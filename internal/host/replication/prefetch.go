package replication

import "github.com/afterblow/afterblow/internal/base/prefetch"

// prefetch asks for the projections that this send is likely to capture: those that the last did, or in a
// crowd the last that had the same near monsters.
func (r *Replicator) prefetch() {
	last := r.number - 1
	if r.crowded() {
		last = r.number - uint32(r.nearRate.period)
	}
	r.eachProjection(prefetch.Value)
	r.eachProjection(func(f *projection) {
		if f.captured == last {
			prefetch.Value(f.baselines)
		}
	})
	r.eachProjection(func(f *projection) {
		if !f.fresh && f.captured == last {
			f.baselines.Prefetch()
		}
	})
}

func (r *Replicator) eachProjection(visit func(*projection)) {
	for i := range r.tracked {
		var last *projection // which the next audience may share
		for _, f := range &r.tracked[i].projections {
			if f != nil && f != last {
				visit(f)
				last = f
			}
		}
	}
}

// prefetch asks for what survey reads.
func (peer *Peer) prefetch() {
	prefetch.Slice(peer.globals)
	for _, l := range peer.links {
		prefetch.Value(l)
	}
}
