//go:build js

package main

import (
	"fmt"
	"syscall/js"
)

func element(id string) js.Value { return document.Call("getElementById", id) }

// listen adds a listener for the life of the page. It must not block.
func listen(target js.Value, event string, f func(js.Value)) {
	target.Call("addEventListener", event, js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args[0])
		return nil
	}))
}

// animationFrames returns a function that waits for the browser's next frame.
func animationFrames() func() {
	due := make(chan struct{}, 1)
	callback := js.FuncOf(func(js.Value, []js.Value) any {
		due <- struct{}{}
		return nil
	})
	return func() {
		window.Call("requestAnimationFrame", callback)
		<-due
	}
}

// fetchJSON stands in for net/http, which would double the download.
func fetchJSON(url string) (js.Value, error) {
	response, err := await(window.Call("fetch", url))
	if err != nil {
		return response, err
	}
	return await(response.Call("json"))
}

func await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	fulfil := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer fulfil.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = fmt.Errorf("the server did not answer: %w", js.Error{Value: args[0]})
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", fulfil, reject)
	<-settled
	return value, err
}

// label is an element that holds text, never markup, and is written only on a change.
type label struct {
	element js.Value
	text    string
}

func newLabel(id string) label { return label{element(id), element(id).Get("textContent").String()} }

func (l *label) set(text string) {
	if text != l.text {
		l.text = text
		l.element.Set("textContent", text)
	}
}
