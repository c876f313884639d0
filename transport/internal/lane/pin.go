package lane

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// ParsePin decodes a certificate's SHA-256 from hex, in either case, with or
// without the colons that OpenSSL prints.
func ParsePin(pin string) ([]byte, error) {
	hash, err := hex.DecodeString(strings.ReplaceAll(strings.TrimSpace(pin), ":", ""))
	if err != nil || len(hash) != sha256.Size {
		return nil, fmt.Errorf("pin %q is not a SHA-256 in 64 hexadecimal digits", pin)
	}
	return hash, nil
}
