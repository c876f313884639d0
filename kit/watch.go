package kit

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/afterblow/afterblow"
)

// pollEvery is how often the files are looked at. Polling also sees a save that renames,
// a link that is moved and a file on another machine.
const pollEvery = 200 * time.Millisecond

// Watch calls loaded with the result of Load: at once, and again whenever any of the kit's
// files has changed and then stayed the same for a moment. It returns when the context is
// done, or straight away for a pipe, which cannot be read twice.
func (l Loader) Watch(ctx context.Context, path string, loaded func(*afterblow.Game, error)) {
	if info := stat(path); info != nil && !info.Mode().IsRegular() {
		return
	}
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		read := stamps{}
		loaded(l.load(disk(func(name string) { read[name] = stat(name) }), filepath.Clean(path)))
		for last, settled := read, false; !settled; {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			now := stamps{}
			for name := range read {
				now[name] = stat(name)
			}
			last, settled = now, now.equal(last) && !now.equal(read)
		}
	}
}

// stamps has nil for a file that is missing.
type stamps map[string]fs.FileInfo

func stat(name string) fs.FileInfo {
	info, _ := os.Stat(name)
	return info
}

func (s stamps) equal(o stamps) bool {
	return maps.EqualFunc(s, o, func(a, b fs.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	})
}
