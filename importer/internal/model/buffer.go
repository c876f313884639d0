package model

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/afterblow/afterblow/importer/internal/meshopt"
)

// ReadFile returns a regular file of at most limit bytes. Its errors do not name the file.
func ReadFile(path string, limit int) ([]byte, error) {
	var data []byte
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("not a regular file")
	case info.Size() > int64(limit):
		err = fmt.Errorf("it has %d bytes; the limit is %d", info.Size(), limit)
	default:
		data, err = os.ReadFile(path)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return data, err
}

func inRange(what string, index, count int) error {
	if index < 0 || index >= count {
		return fmt.Errorf("%s %d is out of range: the file has %d", what, index, count)
	}
	return nil
}

// buffer loads a buffer on first use, so one that holds only images may be absent.
func (m *Model) buffer(index int) ([]byte, error) {
	if err := inRange("buffer", index, len(m.doc.Buffers)); err != nil {
		return nil, err
	}
	b := &m.doc.Buffers[index]
	if b.data != nil {
		return b.data, nil
	}
	data, err := m.bin, error(nil)
	if b.URI != "" {
		data, err = m.resource(b.URI)
	} else if index != 0 || m.bin == nil {
		err = errors.New("it has no data")
	}
	if err != nil {
		return nil, fmt.Errorf("buffer %d: %w", index, err)
	}
	if b.ByteLength < 0 || b.ByteLength > len(data) {
		return nil, fmt.Errorf("buffer %d is truncated: it should have %d bytes, and has %d", index, b.ByteLength, len(data))
	}
	b.data = data[:b.ByteLength]
	return b.data, nil
}

func (m *Model) resource(uri string) ([]byte, error) {
	scheme, rest, absolute := strings.Cut(uri, ":")
	if absolute && strings.EqualFold(scheme, "data") {
		return decodeDataURI(rest)
	}
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri // some exporters leave a % in a file's name unescaped
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if absolute || !filepath.IsLocal(name) || m.dir == "" {
		return nil, fmt.Errorf("%q is not a file in or under the model's folder", uri)
	}
	data, err := ReadFile(filepath.Join(m.dir, name), m.bytesLeft)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", name, err)
	}
	m.bytesLeft -= len(data)
	return data, nil
}

// decodeDataURI reads what follows "data:", as in RFC 2397. Like a browser, it lets base64 go unpadded.
func decodeDataURI(uri string) ([]byte, error) {
	kind, payload, ok := strings.Cut(uri, ",")
	if !ok {
		return nil, errors.New("its data URI has no comma before the data")
	}
	payload, err := url.PathUnescape(payload)
	if err != nil {
		return nil, fmt.Errorf("its data URI: %w", err)
	}
	if !strings.HasSuffix(strings.ToLower(kind), ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("its data URI: %w", err)
	}
	return data, nil
}

func (m *Model) span(buffer, offset, length int) ([]byte, error) {
	data, err := m.buffer(buffer)
	if err != nil {
		return nil, err
	}
	if offset < 0 || length < 0 || offset > len(data) || length > len(data)-offset {
		return nil, fmt.Errorf("%d bytes at %d are out of range: buffer %d has %d", length, offset, buffer, len(data))
	}
	return data[offset : offset+length], nil
}

func (m *Model) view(index int) ([]byte, error) {
	if err := inRange("buffer view", index, len(m.doc.BufferViews)); err != nil {
		return nil, err
	}
	v := m.doc.BufferViews[index]
	packed := v.Extensions.Meshopt
	if packed == nil {
		return m.span(v.Buffer, v.ByteOffset, v.ByteLength)
	}
	if data, ok := m.unpacked[index]; ok {
		return data, nil
	}
	if packed.Count > m.bytesLeft/max(1, packed.ByteStride) {
		return nil, fmt.Errorf("buffer view %d unpacks past the limit of %d bytes", index, maxFileBytes)
	}
	data, err := m.span(packed.Buffer, packed.ByteOffset, packed.ByteLength)
	if err == nil {
		data, err = meshopt.Decode(*packed, data)
	}
	if err != nil {
		return nil, fmt.Errorf("buffer view %d: %w", index, err)
	}
	m.bytesLeft -= len(data)
	m.unpacked[index] = data
	return data, nil
}
