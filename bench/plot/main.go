// Command plot draws the cost of a tick against the number of players, as SVG.
// It is a module of its own, so that games do not depend on its library.
//
//	go run ./bench --only players --json | go run -C bench/plot . > docs/performance.svg
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

func main() {
	log.SetFlags(0)
	if err := draw(os.Stdin, os.Stdout); err != nil {
		log.Fatal("plot: ", err)
	}
}

func draw(in io.Reader, out io.Writer) error {
	var cells [][]string
	if err := json.NewDecoder(in).Decode(&cells); err != nil {
		return fmt.Errorf("read the table: %w", err)
	}
	if len(cells) < 2 {
		return errors.New("the table has no rows")
	}
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = "Players, each with nine others in view", "Microseconds a tick"
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs = true, true, vg.Points(10)
	p.Add(plotter.NewGrid())
	var lines []any
	for _, name := range []string{"tick", "replication", "input", "movement", "animation", "rewind"} {
		points, err := column(cells, name)
		if err != nil {
			return err
		}
		lines = append(lines, name, points)
	}
	if err := plotutil.AddLinePoints(p, lines...); err != nil {
		return err
	}
	p.X.Min, p.Y.Min = 0, 0
	svg, err := p.WriterTo(18*vg.Centimeter, 10*vg.Centimeter, "svg")
	if err == nil {
		_, err = svg.WriteTo(out)
	}
	return err
}

// column returns a named column against the first.
func column(cells [][]string, name string) (points plotter.XYs, err error) {
	i := slices.Index(cells[0], name)
	for _, row := range cells[1:] {
		if i < 0 || i >= len(row) {
			return nil, fmt.Errorf("the table lacks the column %q", name)
		}
		x, errX := strconv.ParseFloat(row[0], 64)
		y, errY := strconv.ParseFloat(row[i], 64)
		points, err = append(points, plotter.XY{X: x, Y: y}), errors.Join(err, errX, errY)
	}
	return points, err
}
