"""A game's own folder: tilestep.toml, its rules, its Tiled project, and checking its maps."""
