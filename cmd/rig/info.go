package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/afterblow/afterblow/importer"
)

const deepestIndent = 24

type infoCommand struct {
	Model string `arg:"" help:"A .glb or .gltf file."`
}

func (c *infoCommand) Run(out io.Writer) error {
	def, joints, err := importer.Model(c.Model)
	if err != nil {
		return err
	}
	children := map[int][]int{}
	for i, j := range def.Joints {
		children[j.Parent] = append(children[j.Parent], i)
	}
	fmt.Fprintf(out, "%d joints among %d nodes (the others are in brackets)\nindex  name\n", len(joints), len(def.Joints))
	var list func(parent, depth int)
	list = func(parent, depth int) {
		for _, i := range children[parent] {
			name := printable(def.Joints[i].Name)
			if _, ok := slices.BinarySearch(joints, i); !ok {
				name = "[" + name + "]"
			}
			fmt.Fprintf(out, "%5d  %s%s\n", i, strings.Repeat("  ", min(depth, deepestIndent)), name)
			list(i, depth+1)
		}
	}
	list(-1, 0)

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n%d clips\nindex\tname\tstart (s)\tend (s)\ttracks\n", len(def.Clips))
	for i, clip := range def.Clips {
		start, end := clip.Span()
		fmt.Fprintf(table, "%5d\t%s\t%.3f\t%.3f\t%d\n", i, printable(clip.Name), start, end, len(clip.Tracks))
	}
	return table.Flush()
}
