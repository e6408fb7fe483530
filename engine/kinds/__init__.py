"""The built-in player, enemies, items and solids, registered on Rules as a game's own are."""
