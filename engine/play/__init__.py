"""A game in play, with no display: a session, the order of levels, saves and reloading."""
