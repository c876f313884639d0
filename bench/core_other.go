//go:build !linux

package main

import "os/exec"

func startOn(where place, cmd *exec.Cmd) error {
	if where != anyCore {
		return skipped("it needs Linux, to hold a process to one core")
	}
	return cmd.Start()
}
