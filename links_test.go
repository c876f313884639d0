package afterblow_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/afterblow/afterblow"

func TestProgramsLinkOnlyTheLeavesThatTheyImport(t *testing.T) {
	leaves := []string{"webtransport", "quic-go/http3", "afterblow/importer", "prometheus"}
	for _, test := range []struct {
		goos     string
		packages []string
		has      string
		lacks    []string
	}{
		{"linux", []string{"./server", "./transport/quic"}, "quic-go/quic-go", append(leaves, module+"/client")},
		{"js", []string{"./client", "./transport/webtransport", "./lobby/queue"}, "syscall/js", []string{"quic-go", "\nnet/http\n", module + "/server"}},
		{"linux", []string{"./gametest"}, module + "/client", []string{"quic-go", "\ntesting\n"}},
	} {
		list := exec.Command("go", append([]string{"list", "-deps"}, test.packages...)...)
		list.Env = append(os.Environ(), "GOOS="+test.goos, "GOARCH="+map[string]string{"linux": "amd64", "js": "wasm"}[test.goos])
		out, err := list.CombinedOutput()
		if err != nil || !strings.Contains(string(out), test.has) {
			t.Fatalf("go list %v: %v\n%s", test.packages, err, out)
		}
		for _, leaf := range test.lacks {
			if strings.Contains(string(out), leaf) {
				t.Errorf("%v links %q", test.packages, leaf)
			}
		}
	}
}
