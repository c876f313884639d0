package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/afterblow/afterblow/internal/test/browser"
)

func TestThePageShowsTheMonstersBlow(t *testing.T) {
	browser.Find(t)
	program := filepath.Join(t.TempDir(), "dojo.exe")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	addr := fmt.Sprint(free.Addr())
	free.Close()
	server := exec.CommandContext(t.Context(), program, "-addr", addr)
	if err = server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for began := time.Now(); time.Since(began) < 2*browser.Patience; time.Sleep(100 * time.Millisecond) {
		if conn, dialErr := net.Dial("tcp", addr); dialErr == nil {
			conn.Close()
			break
		}
	}
	page := browser.Open(t, "http://"+addr)
	page.WaitText("output", "sword: 20 damage")
	if path := os.Getenv("AFTERBLOW_SCREENSHOT"); path != "" {
		page.Screenshot(path)
	}
	if errors := page.Errors(); len(errors) > 0 {
		t.Errorf("the page has errors: %q", errors)
	}
}
