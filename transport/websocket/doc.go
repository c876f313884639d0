// Package websocket is the way in for networks that block UDP, and for browsers without
// WebTransport. A lost packet delays all that follows it, so it is the second choice.
//
//   - To serve: mount a Listener on an HTTP server, and hand it to server.Serve.
//   - To join: [Dial], natively or in a browser, or package transport/fallback.
package websocket
