package main

import (
	"encoding/json"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// island is a second floor, out of the first one's reach.
const island = `,{"name":"island","mesh":0,"translation":[-20,0,0]}`

func TestMapNamesASpawnThatCannotReachTheOthers(t *testing.T) {
	got := mapOf(t, ",1,2,3,4", island+`,{"name":"spawn_far","translation":[-19,0,1]},{"name":"spawn_a","translation":[1,0,1]},{"name":"spawn_b","translation":[3,0,1]}`)
	if !strings.Contains(got, `spawn "spawn_far" at (-19, 0, 1) cannot reach the others`) || strings.Count(got, "warning:") != 1 {
		t.Error(got)
	}
}

func TestMapPrintsAndDrawsAWay(t *testing.T) {
	file, picture := mapFile(t, ",1", island), filepath.Join(t.TempDir(), "way.png")
	var way struct {
		Length  float32
		Corners [][3]float32
	}
	err := json.Unmarshal([]byte(rig(t, "map", file, "--from", "-19,0,1", "--to=-15,0,1", "--json", "--picture", picture)), &way)
	if err != nil || way.Length != 4 || len(way.Corners) != 2 || way.Corners[1] != [3]float32{-15, 0, 1} {
		t.Errorf("%+v, %v", way, err)
	}
	data, err := os.Open(picture)
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	if drawn, err := png.Decode(data); err != nil {
		t.Error(err)
	} else if red, green, _, _ := drawn.At(150, 55).RGBA(); red < 3*green {
		t.Errorf("the middle of the way is %v", drawn.At(150, 55))
	}
	refused(t, "there is no way", "map", file, "--from", "-19,0,1", "--to", "1,0,1", "--json")
	refused(t, "no walkable ground", "map", file, "--from", "50,0,1", "--to", "1,0,1")
	refused(t, "expected X,Y,Z", "map", file, "--from", "1,2", "--to", "1,0,1")
	refused(t, "needs --from", "map", file, "--json")
}
