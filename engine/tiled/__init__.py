"""Tiled's files, turned into a Level.

Any save becomes one plain TMX tree (`files`, `fromjson`, `normalise`), which pytmx reads into a
Document (`reader`). Classes and guesses then say what its parts mean (`meaning`).
"""
