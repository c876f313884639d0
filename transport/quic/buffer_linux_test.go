package quic

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
)

func TestASmallSocketBufferIsLogged(t *testing.T) {
	var log bytes.Buffer
	l, err := Listen("", Config{Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	if err != nil {
		t.Fatal(err)
	}
	l.Close()
	for _, setting := range []string{"rmem_max", "wmem_max"} {
		text, err := os.ReadFile("/proc/sys/net/core/" + setting)
		var most int
		if _, _ = fmt.Sscan(string(text), &most); err != nil {
			t.Skip(err)
		}
		if logged := strings.Contains(log.String(), fmt.Sprintf("%s granted=%d", setting, most)); logged != (most < 7<<20) {
			t.Errorf("%s is %d, and the log is %q", setting, most, &log)
		}
	}
}
