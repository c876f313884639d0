package ability

import "time"

// A field of a declaration that is left unset takes its default, and Go cannot tell that
// from a zero. These say zero instead. Each is so small that it also reads as zero.
const (
	// Zero is for a number, such as a Movement's Gravity.
	Zero = 0x1p-100
	// ZeroTime is for a time, such as a Combo's Buffer.
	ZeroTime = time.Nanosecond
)
