"""Recorded runs: the file, recording, verifying, rewinding, and helpers for tests."""
