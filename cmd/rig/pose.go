package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"text/tabwriter"
	"unicode/utf16"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/importer"
)

type poseCommand struct {
	Model string    `arg:"" help:"A .glb or .gltf file."`
	Clip  int       `required:"" placeholder:"INDEX" help:"The clip's index, as rig info lists it."`
	Time  []float64 `required:"" placeholder:"T1,T2" help:"Seconds on the clip's own timeline. The first and last keys hold outside it."`
	JSON  bool      `help:"Print one JSON object."`
}

type sample struct {
	Time   float64     `json:"time"`
	Joints []jointPose `json:"joints"`
}

// jointPose is in the model's own space and units.
type jointPose struct {
	Node     int        `json:"node"`
	Name     string     `json:"name"`
	Position [3]float32 `json:"position"`
	Rotation [4]float32 `json:"rotation"`
}

func (c *poseCommand) Run(out io.Writer) error {
	samples, err := c.samples()
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(out, samples)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "time\tnode\tname\tposition\trotation (x y z w)")
	for _, s := range samples {
		for _, j := range s.Joints {
			fmt.Fprintf(table, "%g\t%d\t%s\t%8.4f\t%7.4f\n", s.Time, j.Node, printable(j.Name), j.Position, j.Rotation)
		}
	}
	return table.Flush()
}

func (c *poseCommand) samples() ([]sample, error) {
	def, joints, err := importer.Model(c.Model)
	if err != nil {
		return nil, err
	}
	if c.Clip < 0 || c.Clip >= len(def.Clips) {
		return nil, fmt.Errorf("--clip %d is out of range: %s has %d clips, counted from 0", c.Clip, c.Model, len(def.Clips))
	}
	def.Clips = def.Clips[c.Clip : c.Clip+1]
	rig, err := anim.Build(def)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Model, err)
	}
	e, poses := rig.NewEvaluator(), make([]anim.JointPose, len(def.Joints))
	samples := make([]sample, len(c.Time))
	for i, t := range c.Time {
		if !(math.Abs(t) <= math.MaxFloat32) {
			return nil, fmt.Errorf("--time %g is not a number of seconds", t)
		}
		e.ClipPose(0, float32(t), poses)
		samples[i] = sample{t, make([]jointPose, len(joints))}
		for k, node := range joints {
			p, q := poses[node].Position, poses[node].Rotation
			samples[i].Joints[k] = jointPose{node, def.Joints[node].Name, [3]float32{p.X, p.Y, p.Z}, [4]float32{q.X, q.Y, q.Z, q.W}}
		}
	}
	return samples, nil
}

// printJSON also escapes the control characters that JSON allows in a string but a terminal acts on.
func printJSON(out io.Writer, samples []sample) error {
	encoded, err := json.Marshal(map[string][]sample{"samples": samples})
	if err != nil {
		return err
	}
	var text []byte
	for _, r := range string(encoded) {
		if strconv.IsPrint(r) {
			text = append(text, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			text = fmt.Appendf(text, `\u%04x`, unit)
		}
	}
	_, err = out.Write(append(text, '\n'))
	return err
}
