package kit

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/afterblow/afterblow/ability"
)

// A Go field whose zero value stands for something else says what in its `unset` tag. If it
// can also be zero, its `zero` tag gives the version of the format since which a kit means that.

// strictZeros is the version since which a zero that cannot be is a mistake.
const strictZeros = 2

// keepZero follows the decoding of a field, and sees that a written zero does not pass for none.
func (v value) keepZero(to reflect.Value, f field) {
	unset, tagged := f.Tag.Lookup("unset")
	if !tagged || !to.IsZero() || v.Null() {
		return
	}
	zero := "zero"
	if _, isChoice := v.r.choicesOf(f.Type); isChoice {
		zero = "empty"
	}
	since, err := strconv.Atoi(f.Tag.Get("zero"))
	switch allowed := err == nil && v.version >= since; {
	case allowed && f.Type == durationType:
		to.SetInt(int64(ability.ZeroTime))
	case allowed && to.CanFloat():
		to.SetFloat(ability.Zero)
	case v.version < strictZeros:
		v.warn("version 1 reads this as %s, and not as %s: leave it out to say so", unset, zero)
	case v.r.reading.extends != nil:
		v.Fail("it cannot be %s: write null for %s", zero, unset)
	default:
		v.Fail("it cannot be %s: leave it out for %s", zero, unset)
	}
}

// warn notes once what may be meant, or what an old version of the format allows, and so cannot be refused.
func (v value) warn(format string, args ...any) {
	v.r.warnings.add(v.Cursor, fmt.Sprintf(format, args...))
}

// nonZero has a field's schema refuse the zeros that keepZero does in the newest version.
func (w schemaWriter) nonZero(s *schema, f field) *schema {
	if _, tagged := f.Tag.Lookup("unset"); !tagged || f.Tag.Get("zero") != "" {
		return s
	}
	zeros := []*schema{{Enum: []any{0, []any{}}}, {Type: "string", Pattern: `^ *[-+]?[0.]+ *$`}}
	if f.Type == durationType {
		zeros = append(zeros, &schema{Type: "string", Pattern: `^([0.]+ ?[a-zµ]+ ?)+$`})
	}
	return &schema{AllOf: []*schema{s}, Not: &schema{AnyOf: zeros}}
}
