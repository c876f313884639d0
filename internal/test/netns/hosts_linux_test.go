package netns

import (
	"bufio"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/afterblow/afterblow/bindings/checks/game"
	"github.com/afterblow/afterblow/internal/test/long"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport/quic"
)

// role tells a copy of this program what to be: "client" or "server".
const role = "AFTERBLOW_NETNS_ROLE"

const serverV4, serverV6 = "192.0.2.1:7777", "[2001:db8::1]:7777"

func TestMain(m *testing.M) {
	if os.Getenv(role) == "server" {
		log.Fatal(serve())
	}
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func serve() error {
	quiet := slog.New(slog.DiscardHandler)
	host := must(server.New(server.Config{Game: must(game.New(nil)), Open: true, Logger: quiet}))
	must(host.StartMatch(server.MatchConfig{}))
	listener := must(quic.Listen(":7777", quic.Config{Logger: quiet}))
	fmt.Println(listener.Pin())
	return host.Serve(listener)
}

// hosts is two namespaces. The test runs in the client's.
type hosts struct {
	*testing.T
	// holder is the ID of a process that keeps the server's namespace open.
	holder string
}

// onTwoHosts runs the test again in a new process, which has namespaces of its own.
func onTwoHosts(t *testing.T, test func(h hosts)) {
	if os.Getenv(role) == "client" {
		test(connect(t))
		return
	}
	long.Test(t)
	t.Parallel()
	if out, err := isolated("ip", "link", "add", "type", "veth").CombinedOutput(); err != nil {
		t.Skipf("no network namespace with a veth can be made here: %v %s", err, out)
	}
	again := isolated(os.Args[0], "-test.v", "-test.timeout=1m", "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	again.Env = append(os.Environ(), role+"=client")
	out, err := again.CombinedOutput()
	if t.Logf("%s", out); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Error("it did not pass:", err)
	}
}

// isolated is a command with its own network and its own mounts.
func isolated(name string, args ...string) *exec.Cmd {
	c := exec.Command(name, args...)
	c.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL}
	return c
}

func connect(t *testing.T) hosts {
	holder := isolated("sleep", "60")
	h := hosts{T: t}
	h.start(holder)
	h.holder = strconv.Itoa(holder.Process.Pid)
	h.onClient("ip link add wire type veth peer name wire netns " + h.holder)
	h.onServer("ip link set lo up") // the client does without, as one in a container may
	for i, on := range []func(string){h.onServer, h.onClient} {
		on(fmt.Sprintf("ip address add 192.0.2.%d/24 dev wire && ip address add 2001:db8::%[1]d/64 dev wire nodad && ip link set wire up", i+1))
	}
	return h
}

func (h hosts) start(c *exec.Cmd) (kill func()) {
	if err := c.Start(); err != nil {
		h.Fatal(err)
	}
	kill = func() {
		_ = c.Process.Kill() // which fails only if it has gone
		_ = c.Wait()
	}
	h.Cleanup(kill)
	return kill
}

func (h hosts) run(args ...string) {
	h.Helper()
	if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
		h.Fatalf("%q: %v\n%s", args, err, out)
	}
}

func (h hosts) onClient(script string) { h.run("sh", "-c", script) }
func (h hosts) onServer(script string) { h.run("nsenter", "-n", "-t", h.holder, "sh", "-c", script) }

func (h hosts) startServer() (pin string, kill func()) {
	c := exec.Command("nsenter", "-n", "-t", h.holder, os.Args[0])
	c.Env, c.Stderr, c.SysProcAttr = append(os.Environ(), role+"=server"), os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	out := must(c.StdoutPipe())
	kill = h.start(c)
	return strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n'))), kill
}
