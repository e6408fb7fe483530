"""Levels, rules and the world that runs them."""
