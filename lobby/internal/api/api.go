// Package api is the JSON that passes between a lobby and its players.
package api

// Ask is the body of POST /queue.
type Ask struct {
	Mode      string `json:"mode"`
	Party     string `json:"party,omitempty"`
	PartySize int    `json:"party_size,omitempty"`
}

// Invitation is the answer to an Ask, with the status 200. An Address with no host is at the
// lobby's, and WebSocket is relative to the lobby's URL.
type Invitation struct {
	Match     string `json:"match"`
	Address   string `json:"address"`
	Pin       string `json:"pin"`
	WebSocket string `json:"websocket,omitempty"`
	Ticket    string `json:"ticket"`
}
