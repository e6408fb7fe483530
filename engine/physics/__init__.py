"""Boxes on whole pixels: the static grid, the sweep, moving solids and pair finding.

Nothing here knows about kinds, rules or events, and a tick uses integers only.
"""
