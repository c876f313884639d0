package wire

import "github.com/fxamacker/cbor/v2"

var lenient = func() cbor.DecMode {
	options := decoding.DecOptions()
	options.NaN, options.Inf, options.UTF8 = cbor.NaNDecodeAllowed, cbor.InfDecodeAllowed, cbor.UTF8DecodeInvalid
	return must(options.DecMode())
}()

// DecodeEvents is Decode for a batch and the bodies in it. It lets through any
// float and any string: these are the game's own, and a division by zero on
// the server must not disconnect every player.
func DecodeEvents(data []byte, v any) error { return lenient.Unmarshal(data, v) }
