package child

import (
	"os"
	"testing"
	"time"
)

func TestACrowdsFrameIsWrittenWithoutWaitingForTheHost(t *testing.T) {
	host, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	defer out.Close()
	if err := out.SetWriteDeadline(time.Now().Add(5 * time.Second)); err != nil { // nobody reads, so a wait would be for ever
		t.Fatal(err)
	}
	if err := (&pipe{out: out}).write(make([]byte, 400<<10), nil); err != nil {
		t.Error(err)
	}
}
