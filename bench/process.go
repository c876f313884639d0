package main

func play(string) error { return nil }
