package scene

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow/components"
)

// extras is a node's custom properties. They are typed by hand, so case and spaces do not count, and a
// number may be text. After a fault, which it keeps, a method returns the default.
type extras struct {
	whole json.RawMessage
	// values has each key's text, and more than one if it was typed in several ways.
	values map[string][]string
	err    error
}

func tidy(s string) string { return strings.ToLower(strings.TrimSpace(s)) }

func readExtras(raw json.RawMessage) (*extras, error) {
	x := &extras{values: map[string][]string{}}
	var fields map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &fields) != nil {
		fields = nil // glTF allows any JSON, which is then only the game's to read
	} else if len(fields) == 0 {
		return x, nil
	}
	for key, value := range fields {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		if text = strings.TrimSpace(text); text != "" {
			x.values[tidy(key)] = append(x.values[tidy(key)], text)
		}
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, raw)
	x.whole = compact.Bytes()
	return x, err
}

func (x *extras) text(key string) string { return tidy(x.name(key)) }

// name is text for one of the game's names, in which case counts.
func (x *extras) name(key string) string {
	all := x.values[key]
	if len(all) > 1 && x.err == nil {
		x.err = fmt.Errorf("its extras have %q more than once", key)
	}
	if len(all) != 1 {
		return ""
	}
	return all[0]
}

func (x *extras) refuse(key, want string) {
	if x.err == nil {
		x.err = fmt.Errorf("its %q is %.40q, and must be %s", key, x.text(key), want)
	}
}

func (x *extras) number(key string, limit float64) float32 {
	v, err := strconv.ParseFloat(cmp.Or(x.text(key), "0"), 32)
	if err != nil || !(v >= 0 && v <= limit) {
		x.refuse(key, fmt.Sprintf("a number from 0 to %.0f", limit))
		return 0
	}
	return float32(v)
}

func (x *extras) team() uint8 {
	v := x.number("team", 255)
	if v != float32(uint8(v)) {
		x.refuse("team", "a whole number")
	}
	return uint8(v)
}

// choice returns one of the options, or nothing.
func (x *extras) choice(key string, options ...string) string {
	if text := x.text(key); text == "" || slices.Contains(options, text) {
		return text
	}
	x.refuse(key, "one of "+strings.Join(options, ", "))
	return ""
}

func (x *extras) flag(key string) bool {
	chosen := x.choice(key, "true", "false", "1", "0")
	return chosen == "true" || chosen == "1"
}

func (x *extras) blocks(key string) components.Blocks {
	return map[string]components.Blocks{
		"enemies": components.BlocksEnemies, "allies": components.BlocksAllies, "none": components.BlocksNone,
	}[x.choice(key, "all", "enemies", "allies", "none")]
}
