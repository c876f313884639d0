// Heroes is a payload match between two teams of six.
//
//	go run . serve        play it in a browser, with bots
//	go run . sim --json   let bots play it in virtual time, and report
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/afterblow/afterblow/gametest"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "heroes:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	switch {
	case len(args) > 0 && args[0] == "serve":
		return serve(args, out)
	case len(args) > 0 && args[0] == "sim":
		return sim(args, out)
	}
	return errors.New("the commands are serve and sim: try either with --help")
}

func sim(args []string, out io.Writer) error {
	var config gametest.Config
	link := &config.Link
	flags := flag.NewFlagSet("sim", flag.ContinueOnError)
	flags.DurationVar(&link.RTT, "rtt", 150*time.Millisecond, "each player's round trip")
	flags.Float64Var(&link.Loss, "loss", 0.05, "the share of packets that are lost, each way")
	flags.BoolVar(&config.NoCongestion, "no-congestion", false, "simulate a link without QUIC's congestion window")
	flags.Uint64Var(&config.Seed, "seed", 1, "the same seed gives the same match")
	seconds := flags.Int("seconds", 120, "how long to play, up to 3,600")
	asJSON := flags.Bool("json", false, "print the report as JSON")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if flags.NArg() > 0 || *seconds < 1 || *seconds > 3600 || link.RTT < 0 || link.RTT > 2*time.Second || !(link.Loss >= 0 && link.Loss <= 0.5) {
		return errors.New("sim takes only flags: --seconds from 1 to 3600, --rtt up to 2s, and --loss up to 0.5")
	}
	r, err := simulate(time.Duration(*seconds)*time.Second, config)
	if err != nil {
		return err
	}
	if *asJSON {
		return json.NewEncoder(out).Encode(r)
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	r.Print(w)
	fmt.Fprintf(w, "Kills\t%d\nUses\t\n", r.Kills)
	for _, name := range slices.Sorted(maps.Keys(r.Uses)) {
		fmt.Fprintf(w, "  %s\t%d\n", name, r.Uses[name])
	}
	return w.Flush()
}
