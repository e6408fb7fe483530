"""One description of a scene, for pictures and for the window."""
