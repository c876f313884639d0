package level

// Arena is open ground round a deck. Nothing in it moves.
var Arena = newMap(Map{}, arenaHalf,
	block(Step, -4, 4, 0, deckHeight, -4, 4),
	block(Wall, -1, 1, deckHeight, wallHeight+1, -1, 1),
)

// arenaHalf returns team 1's half of the arena.
func arenaHalf() []Solid {
	parapet := block(Cover, -4, -3, deckHeight, deckHeight+waistHigh, 0, 4)
	lintel := block(Wall, -7, -5, PassageHeight, 3, 12, 14)
	solids := []Solid{
		block(Ramp, -9, -4, 0, deckHeight, -4, -1),
		parapet,

		// The low passage, a short cut to a pickup.
		block(Wall, -7, -5, 0, 3, 11, 12),
		lintel,
		block(Wall, -7, -5, 0, 3, 14, HalfWidth),

		block(Cover, -12.9, -12.1, 0, waistHigh, 1, 4),
		block(Cover, -14, -11, 0, waistHigh, 12.1, 12.9),
		block(Cover, -8.9, -8.1, 0, waistHigh, -12, -9),
		block(Cover, -3, 0, 0, waistHigh, 8.1, 8.9),
		block(Cover, -14, -12, 0, 2, -13, -11),
		block(Cover, -14, -13, 0, 0.8, -11, -10),
		block(Cover, -4, -3, 0, 2, -14, -12),
		block(Cover, -20, -18, 0, 0.8, 12, 14),

		band(parapet, deckHeight+0.85, deckHeight+1),
		band(lintel, PassageHeight+0.1, PassageHeight+0.3),
		block(Trim, -HalfLength, -HalfLength+paint, 2.6, 3.4, -HalfWidth, HalfWidth),
		block(Trim, -HalfLength, -8, 2.9, 3.1, HalfWidth-paint, HalfWidth),
		block(Trim, -HalfLength, -8, 2.9, 3.1, -HalfWidth, -HalfWidth+paint),
		block(Trim, -17.6, -17.4, 0, paint, -4.2, 4.2),
		block(Trim, -HalfLength, -17.6, 0, paint, 4, 4.2),
		block(Trim, -HalfLength, -17.6, 0, paint, -4.2, -4),
	}
	for _, upright := range []Solid{
		block(Wall, -16.9, -16.1, 0, 3, 5, 8), // screens beside the spawns
		block(Wall, -16.9, -16.1, 0, 3, -8, -5),
		block(Wall, -10, -9, 0, wallHeight, 7, 8), // pillars
		block(Wall, -12, -11, 0, wallHeight, -7, -6),
	} {
		solids = append(solids, upright, band(upright, 2.3, 2.6))
	}
	for i := range 5 {
		near := -4 - float32(stepRun*float32(i))
		far := -4 - float32(stepRun*float32(i+1))
		solids = append(solids, block(Step, -3, 0, 0, stepRise*float32(5-i), far, near))
	}
	return solids
}
