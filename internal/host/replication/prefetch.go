package replication

import "github.com/afterblow/afterblow/internal/base/prefetch"

// prefetch asks for the projections that the last send captured, as this one is likely to.
func (r *Replicator) prefetch() {
	r.eachProjection(prefetch.Value)
	r.eachProjection(func(f *projection) { prefetch.Value(f.baselines) })
	r.eachProjection(func(f *projection) {
		if !f.fresh && f.captured+1 == r.number {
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
