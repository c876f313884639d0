package model

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/importer/internal/meshopt"
)

// Limits on a file. Each is checked before memory is set aside for what it counts.
const (
	maxFileBytes = 512 << 20 // a model, and all its external buffers together
	maxNodes     = 1 << 16
	maxObjects   = 1 << 21 // accessors, views, buffers, meshes, primitives, skins, scenes, channels and samplers together
	maxValues    = 1 << 26 // numbers read from accessors, counted at each use
	maxElements  = 1 << 22 // keys, vertices or indices in one accessor
	maxTriangles = 1 << 22
)

// document is the part of a glTF file that hit detection needs, so faults in materials and images do not
// matter.
type document struct {
	Asset struct {
		Version, MinVersion string
		Generator           json.RawMessage
	}
	ExtensionsRequired []string
	Scene              *int
	Scenes             []struct{ Nodes []int }
	Nodes              []node
	Skins              []skin
	Buffers            []buffer
	BufferViews        []bufferView
	Accessors          []accessor
	Meshes             []mesh
	Animations         []animation
}

type node struct {
	Name                                 string
	Children                             []int
	Mesh, Skin                           *int
	Matrix, Translation, Rotation, Scale []float64
	Extras                               json.RawMessage
	Extensions                           struct {
		Instancing *unread `json:"EXT_mesh_gpu_instancing"`
	}
}

type mesh struct {
	Primitives []primitive
	Extras     json.RawMessage
}

type skin struct {
	Joints              []int
	InverseBindMatrices *int
}

type primitive struct {
	Attributes    map[string]int
	Indices, Mode *int
	Extensions    struct {
		Draco *unread `json:"KHR_draco_mesh_compression"`
	}
}

type buffer struct {
	URI        string
	ByteLength int
	data       []byte // once loaded
}

type bufferView struct {
	Buffer, ByteOffset, ByteLength, ByteStride int
	Extensions                                 struct {
		Meshopt *meshopt.View `json:"EXT_meshopt_compression"`
	}
}

type accessor struct {
	BufferView                       *int
	ByteOffset, ComponentType, Count int
	Type                             string
	Normalized                       bool
	Min, Max                         *[3]float64
	Sparse                           *struct {
		Count           int
		Indices, Values struct{ BufferView, ByteOffset, ComponentType int }
	}
}

type animation struct {
	Name     string
	Channels []struct {
		Sampler int
		Target  struct {
			Node       *int
			Path       string
			Extensions *unread
		}
	}
	Samplers []struct {
		Input, Output int
		Interpolation string
	}
}

// unread takes no memory, so a slice of them counts a JSON array for free.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// tally counts an array's elements. It adds up, so that a repeated key cannot hide a long array.
type tally int

func (t *tally) UnmarshalJSON(text []byte) error {
	var all []unread
	err := json.Unmarshal(text, &all)
	*t += tally(len(all))
	return err
}

// nested counts meshes or animations, and the objects inside them.
type nested struct{ lists, members tally }

func (n *nested) UnmarshalJSON(text []byte) error {
	if err := n.lists.UnmarshalJSON(text); err != nil || n.lists > maxObjects {
		return err
	}
	var lists []struct{ Primitives, Channels, Samplers tally }
	err := json.Unmarshal(text, &lists)
	for _, l := range lists {
		n.members += l.Primitives + l.Channels + l.Samplers
	}
	return err
}

func decodeDocument(text []byte) (*document, error) {
	text = bytes.TrimRight(bytes.TrimPrefix(text, []byte("\ufeff")), "\x00")
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, errors.New("not a glTF file: it is neither GLB nor JSON in UTF-8")
	}
	var n struct {
		Nodes, Scenes, Skins, Buffers, BufferViews, Accessors tally
		Meshes, Animations                                    nested
	}
	if err := json.Unmarshal(text, &n); err != nil {
		return nil, fmt.Errorf("its JSON is truncated or damaged: %w", err)
	}
	objects := n.Scenes + n.Skins + n.Buffers + n.BufferViews + n.Accessors +
		n.Meshes.lists + n.Meshes.members + n.Animations.members
	switch {
	case n.Nodes > maxNodes:
		return nil, fmt.Errorf("it has %d nodes; the limit is %d", n.Nodes, maxNodes)
	case n.Animations.lists > anim.MaxClips:
		return nil, fmt.Errorf("it has %d clips; the limit is %d", n.Animations.lists, anim.MaxClips)
	case objects > maxObjects:
		return nil, fmt.Errorf("it has %d accessors, channels and other objects; the limit is %d", objects, maxObjects)
	}
	doc := new(document)
	if err := json.Unmarshal(plainIntegers(text), doc); err != nil {
		return nil, fmt.Errorf("its JSON is not valid glTF: %w", err)
	}
	return doc, doc.checkSupport()
}

// splitGLB returns the JSON and binary chunks of a GLB file. Any other file is all JSON.
func splitGLB(data []byte) (text, bin []byte, err error) {
	if !bytes.HasPrefix(data, []byte("glTF")) {
		return data, nil, nil
	}
	if len(data) < 20 {
		return nil, nil, errors.New("it is truncated inside its GLB header")
	}
	if v := binary.LittleEndian.Uint32(data[4:]); v != 2 {
		return nil, nil, fmt.Errorf("it is GLB version %d; only 2 is supported", v)
	}
	size := int64(binary.LittleEndian.Uint32(data[8:]))
	if size > int64(len(data)) || size < 20 {
		return nil, nil, fmt.Errorf("it is truncated: its header says %d bytes, and it has %d", size, len(data))
	}
	for rest := data[12:size]; len(rest) >= 8; {
		length, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:8])
		if rest = rest[8:]; length > int64(len(rest)) {
			return nil, nil, fmt.Errorf("it is truncated: chunk %q says %d bytes, and %d are left", kind, length, len(rest))
		}
		switch {
		case kind == "JSON" && text == nil:
			text = rest[:length]
		case kind == "BIN\x00" && bin == nil:
			bin = rest[:length]
		}
		rest = rest[length:]
	}
	return text, bin, nil
}
