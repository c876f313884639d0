package match

import "slices"

// Every player is sent the match and all the players, which makes for the
// square of their number in links. They seldom change, so a link that is up to
// date sleeps, and costs a send one comparison.

// standing is a link to a vital entity.
type standing struct {
	*link
	// settled is what the client had acknowledged at snapshot since: the entity's
	// version and the player's team. It is zero while the link is awake.
	settled uint64
	since   uint32
}

// revise captures a vital entity, and gives it a new version if it has changed.
func (m *Match) revise(t *tracked) {
	for _, f := range t.feeds {
		if f != nil && (f.fresh || f.captured != m.number) {
			if m.capture(t, f); f.changed == m.number {
				m.serial++
				t.version = m.serial << 8
			}
		}
	}
}

// wake accounts for the sends that a link slept through.
func (l *standing) wake(number uint32) {
	if l.settled != 0 {
		sends := int(min(number-l.since-1, windowSize))
		older := from(sends)
		l.current, l.removed = l.current.older(sends).or(window{^older.low, ^older.high}), l.removed.older(sends)
		l.run, l.settled = min(l.run+sends, windowSize-1), 0
	}
}

// surveyVital is the part of survey for vital entities.
func (m *Match) surveyVital(s *seat, v *viewer) {
	i := 0
	hide := func() {
		if s.standing[i].wake(m.number); m.hide(s, s.standing[i].link) {
			i++
		} else {
			s.standing = slices.Delete(s.standing, i, i+1)
		}
	}
	for _, t := range m.vital {
		stamp := t.version | uint64(v.team)
		if i < len(s.standing) && s.standing[i].settled == stamp {
			i++
			continue
		}
		f := t.feeds[v.audience(t)]
		if f == nil {
			continue
		}
		for i < len(s.standing) && s.standing[i].id < t.id {
			hide()
		}
		if i == len(s.standing) || s.standing[i].id != t.id {
			s.standing = slices.Insert(s.standing, i, standing{link: m.newLink(v, t)})
		}
		l := &s.standing[i]
		if l.wake(m.number); m.show(s, l.link, f, vitalWeight, false) {
			l.settled, l.since = stamp, m.number
		}
		i++
	}
	for i < len(s.standing) {
		hide()
	}
}
