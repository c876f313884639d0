//go:build !linux

package main

import "os/exec"

func startOn(core int, cmd *exec.Cmd) error {
	if core != anyCore {
		return skipped("it needs Linux, to hold a process to one core")
	}
	return cmd.Start()
}
