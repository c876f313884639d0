package main

import (
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

func startOn(where place, cmd *exec.Cmd) error {
	started := make(chan error)
	go func() {
		// A process inherits from the thread that starts it. This one is never
		// unlocked, and so is not used again.
		runtime.LockOSThread()
		err := confineThread(where)
		if err == nil {
			err = cmd.Start()
		}
		started <- err
	}()
	return <-started
}

func confineThread(where place) error {
	if where == anyCore {
		return nil
	}
	var cores unix.CPUSet
	if err := unix.SchedGetaffinity(0, &cores); err != nil {
		return err
	}
	if cores.Count() < 2 {
		return skipped("it needs a core for the server and another for the load")
	}
	first := 0
	for !cores.IsSet(first) {
		first++
	}
	if cores.Clear(first); where == firstCore {
		cores.Zero()
		cores.Set(first)
	}
	return unix.SchedSetaffinity(0, &cores)
}
