// Package browser drives a headless Chromium for tests, with rod.
// Its methods fail the test on an error, so they belong on the
// test's goroutine.
package browser

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"github.com/afterblow/afterblow/internal/test/long"
)

// Patience is how long anything may take. It is sized for a busy machine that
// draws in software, and costs nothing while a test passes.
const Patience = 90 * time.Second

var flags = []string{
	"--headless", "--remote-debugging-pipe", "--no-first-run", "--mute-audio", "--hide-scrollbars",
	"--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-dev-shm-usage",
	"--disable-accelerated-2d-canvas", "--disable-gpu-rasterization", // slower than plain software, on SwiftShader
	"--password-store=basic", "--use-mock-keychain", "--disable-extensions", "--disable-breakpad",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server",
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
}

// Find returns the path of Chromium. It makes the test a [long.Test]. Open calls
// it; call it first to skip before a costly set-up.
func Find(t testing.TB) string {
	t.Helper()
	return find(t, "chromium", "chromium-browser", "google-chrome")
}

func find(t testing.TB, names ...string) string {
	t.Helper()
	long.Test(t)
	if runtime.GOOS == "windows" {
		t.Skip("browser tests pass pipes to Chromium, which os/exec cannot do on Windows")
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("this test needs one of these on PATH:", names)
	return ""
}

// Open starts a browser with a fresh profile, which can reach loopback only,
// and returns once url has loaded in a viewport of 800 by 450. The browser
// ends with the test.
func Open(t testing.TB, url string) *Page {
	t.Helper()
	p := &Page{t: t, pipe: start(t, Find(t))}
	b := rod.New().NoDefaultDevice().Client(patient{cdp.New().Start(p.pipe)})
	p.check(b.Connect())
	var err error
	p.tab, err = b.Page(proto.TargetCreateTarget{})
	p.check(err)
	p.Call(proto.RuntimeEnable{})
	p.Call(proto.LogEnable{})
	p.Resize(800, 450)
	p.Navigate(url)
	return p
}

func start(t testing.TB, path string) *pipe {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("starting %s: %v", path, err)
		}
	}
	cmd := exec.Command(path, append(flags, "--user-data-dir="+t.TempDir())...)
	if os.Geteuid() == 0 { // It refuses to start its sandbox as root.
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	theirIn, out, err := os.Pipe()
	check(err)
	defer theirIn.Close()
	in, theirOut, err := os.Pipe()
	check(err)
	defer theirOut.Close()
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	// Its children inherit stderr, so Wait also waits until none writes to the profile.
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, 10*time.Second
	check(cmd.Start())

	t.Cleanup(func() {
		out.Close() // Chromium quits when its pipe closes, so it ends with a crashed test too.
		kill := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
		defer kill.Stop()
		if err := cmd.Wait(); err != nil && t.Failed() {
			t.Logf("%s: %v\n%s", path, err, stderr.Bytes())
		}
		in.Close()
	})
	return &pipe{in: bufio.NewReader(in), out: out}
}
