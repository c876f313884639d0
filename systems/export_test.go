package systems

// SetUnpruned makes every rewind in a world test every character.
func SetUnpruned(w *World, on bool) { w.core.Unpruned = on }
