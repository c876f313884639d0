package navmesh

// deadEnds knows the faces that a way passes only if it begins or ends among them, so that a search for
// one walker can leave them out. Bodies only ever close faces, so this holds on any surface.
type deadEnds struct {
	// exit is, for a face in a dead end, the one neighbour that leads out, and otherwise None.
	exit []int32
	// remote is true for a face of an island that no link leads to, such as a roof.
	remote []bool
}

func (m *Mesh) neighbours(face int32, visit func(other int32)) {
	for e := range m.portalsOf(face) {
		visit(m.Edges[m.Edges[e].Twin].Face)
	}
}

func (m *Mesh) findDeadEnds() {
	d := deadEnds{make([]int32, len(m.Faces)), m.findRemote()}
	ways, queue := make([]int32, len(m.Faces)), []int32{}
	for f := range int32(len(m.Faces)) {
		d.exit[f] = None
		m.neighbours(f, func(int32) { ways[f]++ })
	}
	for _, l := range m.Links {
		if !d.remote[l.From.Face] {
			ways[l.To.Face] += 2 // so that it is never left with one
		}
	}
	for f := range ways {
		if ways[f] == 1 {
			queue = append(queue, int32(f))
		}
	}
	for i := 0; i < len(queue); i++ {
		f := queue[i]
		m.neighbours(f, func(other int32) {
			if ways[f] == 1 && ways[other] > 0 {
				if ways[f], d.exit[f], ways[other] = 0, other, ways[other]-1; ways[other] == 1 {
					queue = append(queue, other)
				}
			}
		})
	}
	m.deadEnds = d
}

// Islands numbers, from one, the groups of faces between which no walk leads, and returns each face's.
func (m *Mesh) Islands() (island []int32, count int32) {
	island = make([]int32, len(m.Faces))
	var queue []int32
	for f := range island {
		if island[f] != 0 {
			continue
		}
		count++
		for queue, island[f] = append(queue[:0], int32(f)), count; len(queue) > 0; {
			last := queue[len(queue)-1]
			queue = queue[:len(queue)-1]
			m.neighbours(last, func(other int32) {
				if island[other] == 0 {
					queue, island[other] = append(queue, other), count
				}
			})
		}
	}
	return island, count
}

// findRemote counts an island as remote if all the links to it are from remote ones, and some link leaves it.
func (m *Mesh) findRemote() []bool {
	island, count := m.Islands()
	// An island that has links within itself is where walkers are, and so is not remote either.
	entries, exits := make([]int, count+1), make([][]int32, count+1)
	for _, l := range m.Links {
		from, to := island[l.From.Face], island[l.To.Face]
		entries[to], exits[from] = entries[to]+1, append(exits[from], to)
	}
	var queue []int32
	for i := range entries {
		if entries[i] == 0 {
			queue = append(queue, int32(i))
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, to := range exits[queue[i]] {
			if entries[to]--; entries[to] == 0 {
				queue = append(queue, to)
			}
		}
	}
	remote := make([]bool, len(m.Faces))
	for f, i := range island {
		remote[f] = entries[i] == 0 && len(exits[i]) > 0
	}
	return remote
}
