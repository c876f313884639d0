// Package transport carries whole messages between two peers, on an ordered
// lane and a latest one. It knows nothing of games.
//
//   - To send and poll from a tick: [Conn], with a [Delivery] for each message.
//   - To size a message to what the link carries: [Conn.Budget].
//   - To learn why a connection ended: [Conn.Err], [CloseError] and [Code].
//   - To connect over a network: packages transport/quic and, for browsers,
//     transport/webtransport.
//   - To host and play in one process: [Pipe].
//   - To try a real connection on a poor link: [Impair] and [Link].
package transport
