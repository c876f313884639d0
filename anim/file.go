package anim

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// A baked rig, version 2. Version 1 lacks the fields of the Def that are left out when empty, which
// keeps the hash of a rig that uses none of them. Numbers outside the CBOR are little-endian.
//
//	"AFTERRIG" | version u8 | rigFile as CBOR | CRC-32 (IEEE) of all that, u32
//
// It stores keys, which are far smaller than the tables made from them, and Load resamples them.
const (
	fileMagic   = "AFTERRIG"
	fileVersion = 2

	maxOutlineBytes = 4 << 20
	maxKeyBytes     = 64 << 20
)

type rigFile struct {
	_       struct{} `cbor:",toarray"`
	Outline []byte   // an outline, as CBOR
	// Keys has, for each clip in use, a u16 count of tracks, and for each track:
	//
	//	joint u16 | property u8 | interpolation u8 | keys u32 | times f32... | values f32...
	//
	// With 0 for keys, the times are left out and are those of the last track that had several.
	Keys    []byte
	KeysSum [sha256.Size]byte // kept when the keys are dropped
	Baked   []byte            // Rig.baked as f32, in place of Keys; null in a rig with clips
}

// outline is everything but the keys. Its fields, and the Def's, are stored under their Go names.
type outline struct {
	Def   Def
	Spans []span // by clip
}

// The options are constant and valid, so neither call can fail.
var (
	encoder, _ = cbor.EncOptions{ShortestFloat: cbor.ShortestFloat16, NilContainers: cbor.NilContainerAsEmpty}.EncMode()
	decoder, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, IndefLength: cbor.IndefLengthForbidden}.DecMode()
)

// MarshalBinary returns the rig as a baked file, for Load.
func (r *Rig) MarshalBinary() ([]byte, error) {
	body, err := cbor.Marshal(r.file)
	if err != nil {
		return nil, err
	}
	data := slices.Concat([]byte(fileMagic), []byte{fileVersion}, body)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// Load reads a baked file from this or any earlier release. The rig keeps no reference to data.
func Load(data []byte) (*Rig, error) { return packed(LoadExact(data)) }

// LoadExact is Load without packing the clips into 16 bits, which moves a joint by some hundredths of a
// millimetre. Its rig takes about 2.5 times the memory, and poses several times more slowly. Recordings
// up to version 4 were played with such poses.
func LoadExact(data []byte) (*Rig, error) {
	const header = len(fileMagic) + 1
	if !bytes.HasPrefix(data, []byte(fileMagic)) {
		return nil, errors.New("not a baked rig")
	}
	if len(data) >= header && (data[header-1] == 0 || data[header-1] > fileVersion) {
		return nil, fmt.Errorf("the baked rig is version %d, and this release reads up to version %d", data[header-1], fileVersion)
	}
	if err := atMost("bytes in the baked rig", len(data), MaxTableBytes+2*maxOutlineBytes); err != nil {
		return nil, err
	}
	end := len(data) - crc32.Size
	if end < header || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("the baked rig is truncated or damaged: its checksum is wrong")
	}
	var file rigFile
	if err := decoder.Unmarshal(data[header:end], &file); err != nil {
		return nil, fmt.Errorf("the baked rig is malformed: %w", err)
	}
	if file.Baked == nil && file.KeysSum != sha256.Sum256(file.Keys) {
		return nil, errors.New("the baked rig's keys do not match their hash")
	}
	return open(file)
}

func (f *rigFile) outline() (*outline, error) {
	if err := cmp.Or(
		atMost("bytes of names and settings", len(f.Outline), maxOutlineBytes),
		atMost("bytes of keys", len(f.Keys), maxKeyBytes),
	); err != nil {
		return nil, err
	}
	var o outline
	if err := decoder.Unmarshal(f.Outline, &o); err != nil {
		return nil, fmt.Errorf("the rig's description is malformed: %w", err)
	}
	if len(o.Spans) != len(o.Def.Clips) {
		return nil, fmt.Errorf("the rig has %d clips but lengths for %d", len(o.Def.Clips), len(o.Spans))
	}
	return &o, o.Def.checkCounts()
}

func appendFloats(b []byte, values []float32) []byte {
	for _, x := range values {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
	}
	return b
}

func floats(b []byte) []float32 {
	values := make([]float32, len(b)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:]))
	}
	return values
}

func appendTracks(b []byte, tracks []Track) []byte {
	b = binary.LittleEndian.AppendUint16(b, uint16(len(tracks)))
	var times []float32
	for _, t := range tracks {
		if size := t.keySize(); t.Interpolation != CubicSpline && slices.Equal(t.Values[size:], t.Values[:len(t.Values)-size]) {
			t.Times, t.Values = t.Times[:1], t.Values[:size] // exporters key every joint, moving or not
		}
		if slices.Equal(t.Times, times) {
			t.Times = nil
		} else if len(t.Times) > 1 {
			times = t.Times
		}
		b = append(binary.LittleEndian.AppendUint16(b, uint16(t.Joint)), byte(t.Property), byte(t.Interpolation))
		b = binary.LittleEndian.AppendUint32(b, uint32(len(t.Times)))
		b = appendFloats(appendFloats(b, t.Times), t.Values)
	}
	return b
}

// cutTracks reads one clip's tracks from the front of b.
func cutTracks(b []byte) (tracks []Track, rest []byte, err error) {
	short := errors.New("its keys are cut short")
	if len(b) < 2 {
		return nil, nil, short
	}
	count, b := binary.LittleEndian.Uint16(b), b[2:]
	var times []float32
	for range count {
		if len(b) < 8 {
			return nil, nil, short
		}
		t := Track{Joint: int(binary.LittleEndian.Uint16(b)), Property: Property(b[2]), Interpolation: Interpolation(b[3]), Times: times}
		own := int64(binary.LittleEndian.Uint32(b[4:]))
		end := 8 + 4*(own+cmp.Or(own, int64(len(times)))*int64(t.keySize()))
		if end > int64(len(b)) {
			return nil, nil, short
		}
		if own > 0 {
			t.Times = floats(b[8 : 8+4*own])
		}
		if own > 1 {
			times = t.Times
		}
		t.Values, b = floats(b[8+4*own:end]), b[end:]
		tracks = append(tracks, t)
	}
	return tracks, b, nil
}
