package model

import (
	"bytes"
	"math"
	"strconv"
)

// plainIntegers returns valid JSON with each whole number spelt as an integer. glTF lets an integer be
// written 3.0 or 1e2, which encoding/json refuses.
func plainIntegers(text []byte) []byte {
	var out []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case c >= '0' && c <= '9':
			number := text[i : len(text)-len(bytes.TrimLeft(text[i:], "0123456789.eE+-"))]
			if bytes.ContainsAny(number, ".eE") {
				if n, err := strconv.ParseFloat(string(number), 64); err == nil && n == math.Trunc(n) && n <= math.MaxUint32 {
					out = strconv.AppendInt(append(out, text[copied:i]...), int64(n), 10)
					copied = i + len(number)
				}
			}
			i += len(number) - 1
		}
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}
