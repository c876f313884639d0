package anim

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

func marshal(t testing.TB, r *Rig) []byte {
	t.Helper()
	data, err := r.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// exercise plays and evaluates a rig from random states, and returns a digest of every bit that came out.
func exercise(r *Rig, rounds int) string {
	random, e, sum := rand.New(rand.NewPCG(3, 4)), r.NewEvaluator(), sha256.New()
	boxes, all := make([]geom.Capsule, len(r.Hitboxes())), make([]JointPose, len(r.Joints()))
	for range rounds {
		a, b, t := anyState(random), anyState(random), random.Float32()
		if m := random.IntN(8); m < len(r.Montages()) {
			r.Play(&b, m, 0)
			for socket := range r.Sockets() {
				fmt.Fprint(sum, r.BakedSocket(m, 0, socket, a.MontageTime), e.Socket(&a, &b, t, socket))
			}
		} else if m == 7 {
			r.Stop(&b)
		}
		step := r.Advance(&b, Flags(random.Uint32()), 9*tick)
		e.Hitboxes(&a, &b, t, boxes)
		e.Joints(&a, &b, t, all)
		fmt.Fprint(sum, fmt.Sprint("{", step.Notifies, " ", step.From, step.To, step.RootMotion, step.Ended, "} "), boxes, all)
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// The digests hold on every architecture, and with the purego tag.
func TestVersion1FilesOpenAndGiveTheSameBitsEverywhere(t *testing.T) {
	for _, c := range []struct {
		name  string
		load  func([]byte) (*Rig, error)
		poses string
	}{
		{"version1.rig", LoadExact, "31f7cfda6f5256c2"},
		{"version1.rig", Load, "0f854cb1b0d3629c"},
		{"version1-noclips.rig", LoadExact, "b1623aa96f45f9f5"},
		{"version1-noclips.rig", Load, "b1623aa96f45f9f5"},
	} {
		data, err := os.ReadFile("testdata/" + c.name)
		if err != nil {
			t.Fatal(err)
		}
		r, err := c.load(data)
		if err != nil {
			t.Fatal(err)
		}
		if hash, got := fmt.Sprintf("%.8x", r.Hash()), exercise(r, 1000); hash != "b6381c7419cc9b54" || got != c.poses {
			t.Errorf("%s has hash %s and poses %s, not %s", c.name, hash, got, c.poses)
		}
	}
}

func TestVersion2FilesOpenAndGiveTheSameBitsEverywhere(t *testing.T) {
	data, err := os.ReadFile("testdata/version2.rig")
	if err != nil {
		t.Fatal(err)
	}
	r, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	if got := exercise(r, 1000); r.Hash() != build(t, layered()).Hash() || got != "31447124a9f29c50" {
		t.Errorf("it has hash %.8x and poses %s", r.Hash(), got)
	}
}

func TestBakingChangesNothing(t *testing.T) {
	whole := build(t, figure())
	for _, r := range []*Rig{whole, whole.WithoutClips()} {
		data := marshal(t, r)
		loaded, err := Load(data)
		if err != nil {
			t.Fatal(err)
		}
		clear(data)
		if loaded.Hash() != whole.Hash() || loaded.HasClips() != (r == whole) || loaded.Bounds() != whole.Bounds() ||
			exercise(loaded, 200) != exercise(r, 200) || !slices.Equal(marshal(t, loaded), marshal(t, r)) {
			t.Errorf("with clips %v, the loaded rig differs", r.HasClips())
		}
	}
}

func TestTheHashFollowsWhatPlays(t *testing.T) {
	def := figure()
	before := build(t, def).Hash()
	def.Clips[11].Tracks[0].Values[0]++
	if build(t, def).Hash() != before {
		t.Error("an unused clip changed the hash")
	}
	def.Clips[9].Tracks[0].Values[0] += 0.001
	if build(t, def).Hash() == before {
		t.Error("a changed key left the hash as it was")
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	data := marshal(t, build(t, figure()))
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 0x10
		for _, bad := range [][]byte{data[:i], flipped} {
			if _, err := Load(bad); err == nil {
				t.Fatalf("a file cut or changed at byte %d was loaded", i)
			}
		}
	}
	data[len(fileMagic)] = fileVersion + 1
	if _, err := Load(data); err == nil || !strings.Contains(err.Error(), "version 3") {
		t.Errorf("a later version gave %v", err)
	}
}

// FuzzLoad mends the checksums, as an attacker would, so that its changes reach what lies behind them.
func FuzzLoad(f *testing.F) {
	def := figure()
	def.Montages[0].Sections[0].Rate = 16 // for a short seed
	r := build(f, def)
	f.Add(r.file.Outline, r.file.Keys, false)
	f.Add(r.file.Outline, r.WithoutClips().file.Baked, true)
	f.Fuzz(func(t *testing.T, outline, tables []byte, bare bool) {
		file := rigFile{Outline: outline, Keys: tables, KeysSum: sha256.Sum256(tables)}
		if bare {
			file.Keys, file.Baked = nil, tables
		}
		raw := slices.Concat([]byte(fileMagic), []byte{fileVersion}, tables)
		for _, data := range [][]byte{marshal(t, &Rig{file: file}), binary.LittleEndian.AppendUint32(raw, crc32.ChecksumIEEE(raw))} {
			r, err := Load(data)
			if err != nil {
				continue
			}
			exercise(r, 8)
			if again, err := Load(marshal(t, r.WithoutClips())); err != nil || again.Hash() != r.Hash() {
				t.Fatalf("a rig that loaded did not survive baking: %v", err)
			}
		}
	})
}
