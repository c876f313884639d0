package tutorial

import (
	"path/filepath"
	"strings"
	"testing"
)

const module = "github.com/afterblow/afterblow"

func TestTheTutorialOfTheLastReleaseStillBuildsAndPasses(t *testing.T) {
	newReader(t).follow("testdata/released.txt")
}

func TestAnotherModuleReplacesEachCombatSystemWithACopyOfIt(t *testing.T) {
	r := newReader(t)
	for _, line := range []string{"mkdir own", "cd own", "go mod init example.com/own", "go mod edit -require " + module + "@v0.0.0 -replace " + module + "=../afterblow"} {
		r.obey(strings.Fields(line))
	}
	sources, err := filepath.Glob("../../systems/combat/*.go")
	r.check(err)
	for _, path := range sources {
		text := strings.Replace(r.read(path), "\t\""+module+"/systems/combat\"\n", "\n\t\"example.com/own/combat\"\n\n", 1)
		r.write(filepath.Join("combat", filepath.Base(path)), text)
	}
	if !strings.Contains(r.read(filepath.Join(r.dir, "combat/combat_test.go")), "example.com/own/combat") {
		t.Fatal("the test does not use the copy")
	}
	r.obey([]string{"go", "get", "-t", "./..."})
	r.obey([]string{"go", "test", "./..."})
}
