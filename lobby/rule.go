package lobby

import (
	"slices"
	"time"
)

// Mode is one queue, and the shape of its matches.
type Mode struct {
	// Teams are numbered from 1. No party may be larger than TeamSize.
	Teams, TeamSize int
	// Patience is how long a party waits for a full match, before [OldestFirst] starts one
	// with whoever is waiting. Zero is for ever.
	Patience time.Duration
	// Rule defaults to OldestFirst.
	Rule Rule
}

// Party is players who asked together, and are all waiting. One who asked alone is a party of one.
type Party struct {
	Players []Player
	// Waited is the time since the last of them asked.
	Waited time.Duration

	entries []*entry
}

// Group is the teams of one match, each made of whole parties.
type Group [][]Party

// Rule makes matches of some of the parties that wait for a mode, which come oldest first.
// It is called ten times a second while any wait, on one goroutine.
type Rule func(mode Mode, waiting []Party) []Group

// OldestFirst builds a full team around each party in turn. It adds the largest parties that
// fit, which keeps lone players for the gaps that nobody else can fill.
func OldestFirst(mode Mode, waiting []Party) (groups []Group) {
	bySize := make([][]int, mode.TeamSize+1)
	for i, p := range waiting {
		bySize[len(p.Players)] = append(bySize[len(p.Players)], i)
	}
	used, grouped := make([]bool, len(waiting)), make([]bool, len(waiting))
	var teams Group
	var members []int
	for i, p := range waiting {
		if used[i] {
			continue
		}
		size := len(p.Players)
		bySize[size] = bySize[size][1:] // it is the first
		others, ok := fill(bySize, mode.TeamSize-size)
		if !ok {
			continue
		}
		team := []Party{p}
		members = append(members, i)
		for _, size := range others {
			j := bySize[size][0]
			team, members, bySize[size], used[j] = append(team, waiting[j]), append(members, j), bySize[size][1:], true
		}
		if teams = append(teams, team); len(teams) == mode.Teams {
			for _, j := range members {
				grouped[j] = true
			}
			groups, teams, members = append(groups, teams), nil, nil
		}
	}
	var rest []Party
	for i, p := range waiting {
		if !grouped[i] {
			rest = append(rest, p)
		}
	}
	if mode.Patience > 0 && len(rest) > 0 && rest[0].Waited >= mode.Patience {
		groups = append(groups, shortHanded(mode, rest))
	}
	return groups
}

// fill returns the sizes of some parties that take exactly so many seats.
func fill(bySize [][]int, seats int) (sizes []int, ok bool) {
	// last[n] is the smallest party of a way to take n seats, or zero if there is none.
	last := make([]int, seats+1)
	for size := seats; size > 0 && last[seats] == 0; size-- {
		taken := make([]int, seats+1)
		for n := size; n <= seats; n++ {
			if last[n] == 0 && (n == size || last[n-size] != 0) && taken[n-size] < len(bySize[size]) {
				last[n], taken[n] = size, taken[n-size]+1
			}
		}
	}
	for ; seats > 0 && last[seats] != 0; seats -= last[seats] {
		sizes = append(sizes, last[seats])
	}
	return sizes, seats == 0
}

// shortHanded puts each party that fits in the smallest team.
func shortHanded(mode Mode, waiting []Party) Group {
	teams, sizes := make(Group, mode.Teams), make([]int, mode.Teams)
	for _, p := range waiting {
		if t := slices.Index(sizes, slices.Min(sizes)); sizes[t]+len(p.Players) <= mode.TeamSize {
			teams[t], sizes[t] = append(teams[t], p), sizes[t]+len(p.Players)
		}
	}
	return teams
}
