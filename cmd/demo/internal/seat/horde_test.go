package seat

import (
	"testing"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/internal/test/demopage"
)

func TestTheStartScreenOffersAHordeAndTheWayBack(t *testing.T) {
	browser.Find(t)
	r := newRig(t, arena.New(arena.Options{Switchable: true}), patient)
	r.config.Monsters = 12
	r.overQUIC().sit()
	p := demopage.Open(t).Load(r.serve())
	p.ClickOn(`#games [value="horde"]`)
	p.WaitText("#sent", "12 monsters")
	p.Wait(`document.getElementById("phase").textContent.startsWith("Wave 1")`)
	p.ClickOn(`#games [value="versus"]`)
	p.WaitText("#sent", "0 of 0 enemies")
	p.ExpectClean()
}
