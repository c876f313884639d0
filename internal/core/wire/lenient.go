package wire

import "github.com/fxamacker/cbor/v2"

var lenient = func() cbor.DecMode {
	options := decoding.DecOptions()
	options.NaN, options.Inf, options.UTF8 = cbor.NaNDecodeAllowed, cbor.InfDecodeAllowed, cbor.UTF8DecodeInvalid
	return must(options.DecMode())
}()

// DecodeBody is Decode for a message from the server. It lets through any
// float and any string: these are the game's own, and a division by zero on
// the server must not disconnect every player.
func DecodeBody(data []byte, v any) error { return lenient.Unmarshal(data, v) }
