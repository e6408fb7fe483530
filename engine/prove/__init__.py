"""Searches for a way through a level, by running the real World.step on snapshots."""
