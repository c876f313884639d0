// Package webtransport lets browsers in on a QUIC server's own port.
//
//   - To serve: put the result of NewServer in quic.Config.WebTransport. Browsers
//     then come out of the same Accept as native clients, under the same limits.
//   - To join from a browser: build with GOOS=js GOARCH=wasm, where the package
//     offers Dial and DialConfig instead, and links no QUIC code.
package webtransport
