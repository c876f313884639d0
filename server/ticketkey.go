package server

import (
	"bytes"
	"fmt"
	"os"
	"unicode/utf8"
)

// ReadTicketKey returns a [Config.TicketKey] that is kept in a file: its one line of
// text, less the byte-order mark and the spaces that an editor may put around it.
func ReadTicketKey(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	key := bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if !utf8.Valid(key) || len(key) < 32 || bytes.ContainsAny(key, "\x00\r\n") {
		return nil, fmt.Errorf("%s: a ticket key is one line of UTF-8 text, of at least 32 bytes, as from 'openssl rand -hex 32'", path)
	}
	return key, nil
}
