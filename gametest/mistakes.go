package gametest

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
)

// Mistakes returns what the server and the clients would log of the game's mistakes: names
// that look misspelt, then the system and the cause of the first of each other sort.
func (m *Match) Mistakes() []string { return m.mistakes }

// misspelt notes a name that the game may mean, and which therefore stops no run.
func (m *Match) misspelt(warning string) {
	if m.mistakes = append(m.mistakes, warning); m.config.OnMistake != nil {
		m.config.OnMistake(warning)
	} else {
		slog.Warn("the game may have a mistake", "cause", warning)
	}
}

func (m *Match) mistake(system, cause string) {
	// Predicted code makes the same one on the server and on each client.
	text := fmt.Sprintf("system %q: %s", system, cause)
	if slices.Contains(m.mistakes, text) {
		return
	}
	if m.mistakes = append(m.mistakes, text); m.config.OnMistake == nil {
		panic("gametest: a mistake in the game's code (Config.OnMistake lets the match go on): " + text)
	}
	m.config.OnMistake(text)
}

// clientLog hands the match the mistakes that a client logs.
type clientLog struct{ m *Match }

func (clientLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelError }
func (l clientLog) WithAttrs([]slog.Attr) slog.Handler             { return l }
func (l clientLog) WithGroup(string) slog.Handler                  { return l }

func (l clientLog) Handle(_ context.Context, r slog.Record) error {
	values := map[string]string{}
	for a := range r.Attrs {
		values[a.Key] = a.Value.String()
	}
	l.m.mistake(values["system"], values["cause"])
	return nil
}
