package browser_test

import (
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"github.com/afterblow/afterblow/internal/test/browser"
)

const html = `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0"><canvas></canvas><script>
const gl = document.querySelector("canvas").getContext("webgl2", { preserveDrawingBuffer: true });
gl.clearColor(1, 0, 0, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
let seen = [], drawn = 0, beats = 0;
onkeydown = onkeyup = e => seen.push(e.type + " " + e.code + " " + e.key);
onmousedown = onmouseup = e => seen.push(e.type + " " + e.button + " " + e.x + " " + e.y);
(function draw() { drawn++; requestAnimationFrame(draw); })();
setInterval(() => beats++, 10);
</script>`

// Tests that expect no errors, or a hidden page, rest on these being real.
func TestAPageIsReallyDrivenAndWatched(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, html) }))
	defer site.Close()
	p := browser.Open(t, site.URL)

	p.Press(input.KeyW)
	p.Click(10, 20)
	p.Wait(`seen.join() === "keydown KeyW w,keyup KeyW w,mousedown 0 10 20,mouseup 0 10 20"`)

	p.Resize(320, 200)
	for name, want := range map[string]string{"shot.png": "png", "shot.jpg": "jpeg"} {
		path := filepath.Join(t.TempDir(), name)
		p.Screenshot(path)
		data, _ := os.ReadFile(path)
		shot, format, err := image.Decode(strings.NewReader(string(data)))
		if err != nil {
			t.Fatal(err)
		}
		if r, g, _, _ := shot.At(50, 50).RGBA(); format != want || shot.Bounds().Dx() != 320 || r < 0xf000 || g > 0x1000 {
			t.Errorf("%s is a %s of %v, with %v where WebGL drew red", name, format, shot.Bounds(), shot.At(50, 50))
		}
	}

	for counter, stop := range map[string]func(){"drawn": p.Hide, "beats": p.Freeze} {
		var before, after int
		stop()
		p.Eval(counter, &before)
		time.Sleep(200 * time.Millisecond)
		if p.Eval(counter, &after); after != before {
			t.Errorf("%s went from %d to %d while stopped", counter, before, after)
		}
		p.Show()
		p.Eval("drawn = beats = 0", nil)
		p.Wait("drawn > 2 && beats > 2")
	}

	p.Eval(`console.log("fine"); console.error("bad", 7); new Promise(done => { setTimeout(() => { setTimeout(done); throw new Error("worse"); }); })`, nil)
	if got := p.Errors(); len(got) != 2 || got[0] != "console.error: bad 7" || !strings.Contains(got[1], "worse") {
		t.Errorf("errors: %q", got)
	}
}
