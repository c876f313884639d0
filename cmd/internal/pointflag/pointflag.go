// Package pointflag reads a place from the command line.
package pointflag

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/afterblow/afterblow/geom"
)

// Point is a flag's X,Y,Z.
type Point struct{ geom.Vec3 }

// Decode implements kong.MapperValue. It takes the next word even if that begins with a minus sign.
func (p *Point) Decode(ctx *kong.DecodeContext) error {
	var text string
	if token := ctx.Scan.Pop(); !token.IsEOL() {
		text = token.String()
	}
	parts, into := strings.Split(text, ","), []*float32{&p.X, &p.Y, &p.Z}
	for i, part := range parts {
		v, err := strconv.ParseFloat(strings.TrimSpace(part), 32)
		if err != nil || len(parts) != 3 || !(math.Abs(v) <= geom.MaxCoordinate) {
			return fmt.Errorf("expected X,Y,Z in metres, each within ±%d, but got %q", geom.MaxCoordinate, text)
		}
		*into[i] = float32(v)
	}
	return nil
}
