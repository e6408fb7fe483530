from tests.window.conftest import display, on_screen

__all__ = ["display", "on_screen"]
