// Package origin decides which pages may connect.
package origin

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// List holds origins as a browser spells them.
type List []string

// Parse checks and normalises a server's list.
func Parse(texts []string) (List, error) {
	var allowed List
	for _, text := range texts {
		origin, err := parse(text)
		if err != nil {
			return nil, err
		}
		allowed = append(allowed, origin)
	}
	return allowed, nil
}

func parse(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "*" {
		return text, nil
	}
	u, err := url.Parse(strings.ToLower(text))
	if err != nil || u.Scheme == "" || u.Host == "" || strings.Contains(u.Host, "*") || strings.TrimSuffix(u.String(), "/") != u.Scheme+"://"+u.Host {
		return "", fmt.Errorf(`origin %q is neither "*" nor a scheme and one host, like "https://example.com"`, text)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort), nil
}

// Allows reports whether a request comes from a listed page, or from no page.
func (o List) Allows(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" || slices.Contains(o, "*") || slices.Contains(o, origin) {
		return true
	}
	u, err := url.Parse(origin)
	return len(o) == 0 && err == nil && slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, u.Hostname())
}
