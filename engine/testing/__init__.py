"""Helpers for a game's tests: levels from text, Run, and assertions."""
