package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// child is another process, which answers each line of its input with a line
// of JSON, and exits at the end of its input.
type child struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *json.Decoder
}

// place is where a process may run.
type place int

const (
	anyCore place = iota
	firstCore
	otherCores
)

func start(where place, program string, args ...string) (*child, error) {
	return startCommand(where, exec.Command(program, args...))
}

func startCommand(where place, cmd *exec.Cmd) (*child, error) {
	c := &child{cmd: cmd}
	c.cmd.Stderr = os.Stderr
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if c.in, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	c.out = json.NewDecoder(out)
	return c, startOn(where, c.cmd)
}

// startRole runs this program again, to play a role.
func startRole(where place, name string) (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return start(where, self, "--role", name)
}

// ask sends bytes as they are, and any other question as JSON.
func (c *child) ask(question, answer any) (err error) {
	if text, ok := question.([]byte); ok {
		_, err = c.in.Write(append(text, '\n'))
	} else {
		err = json.NewEncoder(c.in).Encode(question)
	}
	if err == nil {
		err = c.out.Decode(answer)
	}
	if err != nil {
		return fmt.Errorf("%v: %w", c.cmd.Args, err)
	}
	return nil
}

func (c *child) stop() {
	c.in.Close()
	_ = c.cmd.Wait() // a failure has shown in ask, and on standard error
}
