package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheKitKnowsEveryActionAndComment(t *testing.T) {
	want, err := generate("../../..")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../declared.go")
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("kit/declared.go is stale: run `go generate ./kit` (%v)", err)
	}
}
