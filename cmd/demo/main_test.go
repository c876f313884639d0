package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"
)

// TestMain lets the tests run the command as a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("DEMO_TEST_IS_THE_COMMAND") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

const patience = 2 * time.Minute

// process is the demo, running. Its output and its errors are kept together.
type process struct {
	*exec.Cmd
	t *testing.T

	mu     sync.Mutex
	output bytes.Buffer
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(b)
}

func (p *process) said() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func launch(t *testing.T, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	p := &process{Cmd: exec.CommandContext(ctx, os.Args[0], args...), t: t}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), "DEMO_TEST_IS_THE_COMMAND=1"), p, p
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		_ = p.Wait()
	})
	return p
}

// exit waits for the process to end.
func (p *process) exit() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

// awaits returns the last group of the pattern, once the process has said it.
func (p *process) awaits(pattern string) string {
	p.t.Helper()
	return awaitText(p.t, pattern, p.said)
}

func awaitText(t *testing.T, pattern string, text func() string) string {
	t.Helper()
	re := regexp.MustCompile(pattern)
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		if found := re.FindStringSubmatch(text()); found != nil {
			return found[len(found)-1]
		}
	}
	t.Fatalf("no %q in:\n%s", pattern, text())
	return ""
}
