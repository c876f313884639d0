package lane

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// ParsePins decodes one certificate's SHA-256, or several with commas between
// them. Each is in hex, in either case, with or without the colons that OpenSSL
// prints.
func ParsePins(pins string) (hashes [][]byte, _ error) {
	for pin := range strings.SplitSeq(pins, ",") {
		hash, err := hex.DecodeString(strings.ReplaceAll(strings.TrimSpace(pin), ":", ""))
		if err != nil || len(hash) != sha256.Size {
			return nil, fmt.Errorf("pin %q is not a SHA-256 in 64 hexadecimal digits", pin)
		}
		hashes = append(hashes, hash)
	}
	return hashes, nil
}
