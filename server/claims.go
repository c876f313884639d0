package server

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/afterblow/afterblow/internal/core/wire"
)

// lastDate, in seconds, is after the year 9999. In milliseconds it is 1979.
const lastDate = 3e11

type claims struct {
	Ticket
	notBefore time.Time
}

// readClaims takes a map because encoding/json fills a struct without regard to
// case, so that another party's "Sub" could replace "sub", and refuses 2.0 for
// an integer.
func readClaims(all jwt.MapClaims) (claims, error) {
	r := claimReader{all: all}
	c := claims{notBefore: r.date("nbf"), Ticket: Ticket{
		Subject: r.text("sub"), Expires: r.date("exp"), Match: r.text(r.own("match")), Name: r.text(r.own("name")),
	}}
	c.Spectator = r.flag(r.own("spectator"))
	team, _ := r.number(r.own("team"))
	c.Team = uint8(min(max(team, 0), math.MaxUint8))
	switch {
	case r.err != nil:
		return c, r.err
	case c.Subject == "" || c.Match == "":
		return c, errors.New(`a ticket needs a subject and a match: "sub" and "match"`)
	case all["exp"] == nil:
		return c, errors.New(`a ticket needs "exp"`)
	case float64(c.Team) != team:
		return c, fmt.Errorf(`"team" is %v, not a whole number from 0 to 255`, team)
	}
	return c, wire.CheckName(c.Name)
}

// claimReader keeps the first mistake.
type claimReader struct {
	all jwt.MapClaims
	err error
}

func (r *claimReader) failf(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf(format, args...))
}

// own returns how the ticket spells a claim that no standard defines. Go and C#
// capitalise a field's name unless told otherwise.
func (r *claimReader) own(name string) string {
	if r.all[name] == nil {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

func (r *claimReader) text(name string) string {
	text, ok := r.all[name].(string)
	if !ok && r.all[name] != nil {
		r.failf("%q must be a string", name)
	}
	return text
}

// flag also reads one in quotes, as number does.
func (r *claimReader) flag(name string) bool {
	is, err := strconv.ParseBool(fmt.Sprint(r.all[name]))
	if err != nil && r.all[name] != nil {
		r.failf("%q must be true or false", name)
	}
	return is
}

// number also reads one in quotes, as libraries that hold every claim as text write it.
func (r *claimReader) number(name string) (n float64, given bool) {
	if r.all[name] == nil {
		return 0, false
	}
	n, err := strconv.ParseFloat(fmt.Sprint(r.all[name]), 64)
	if err != nil || math.IsNaN(n) {
		r.failf("%q must be a number", name)
		return 0, false
	}
	return n, true
}

func (r *claimReader) date(name string) time.Time {
	seconds, given := r.number(name)
	if seconds > lastDate {
		r.failf("%q is %.15g, which is past the year 9999: it must be in seconds since 1970, not milliseconds", name, seconds)
	}
	if !given || r.err != nil {
		return time.Time{}
	}
	return time.UnixMilli(int64(max(seconds, 0) * 1000))
}
