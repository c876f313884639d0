// Package promise lets a goroutine wait for JavaScript.
package promise

import (
	"errors"
	"strings"
	"syscall/js"
)

// Await blocks until a promise settles. A page's callback must not call it.
func Await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(strings.TrimSuffix(js.Global().Call("String", args[0]).String(), "."))
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}
