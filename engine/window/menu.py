"""A list of choices, drawn over the game."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.window.pen import GOLD, GREY, INK, PAPER, Pen

_LINE = 13
_MOST_SHOWN = 13


@dataclass
class Choice:
    label: str
    action: Callable[[], object] | None
    """None shows the choice greyed out."""
    detail: str = ""


@dataclass
class Menu:
    title: str
    choices: list[Choice]
    back: Callable[[], object] | None = None
    note: str = ""
    at: int = 0
    is_title: bool = False

    def act(self, action: str | None) -> None:
        if action in ("up", "down"):
            self.at = (self.at + (1 if action == "down" else -1)) % len(self.choices)
        elif action in ("choose", "jump") and (chosen := self.choices[self.at].action):
            chosen()
        elif action in ("pause", "dash") and self.back:
            self.back()

    def draw(self, pen: Pen) -> None:
        first = min(max(self.at - _MOST_SHOWN // 2, 0), max(len(self.choices) - _MOST_SHOWN, 0))
        shown = self.choices[first : first + _MOST_SHOWN]
        widths = (
            pen.measure(each.label)[0] + pen.measure(each.detail)[0] + 20 * bool(each.detail)
            for each in shown
        )
        width, height = max(70, *widths) + 36, _LINE * len(shown) + 12
        size = 4 if self.is_title else 2
        heading = 10 * size + 8 + 14 * bool(self.note)
        middle, top = pen.width // 2, (pen.height - height - heading) // 2 - 14 * self.is_title
        pen.fill((0, 0, pen.width + 1, pen.height + 1), (*INK[:3], 30 if self.is_title else 130))
        pen.fill((0, top - 2, pen.width + 1, heading - 2), (*INK[:3], 170))
        pen.text(self.title, middle, top, GOLD, size=size, anchor="center")
        pen.text(self.note, middle, top + 10 * size + 6, anchor="center")
        left, top = middle - width // 2, top + heading
        pen.panel((left, top, width, height))
        for at, choice in enumerate(shown, start=first):
            y = top + 7 + _LINE * (at - first)
            colour = GREY if choice.action is None else GOLD if at == self.at else PAPER
            if at == self.at:
                for step in range(3):
                    pen.fill((left + 9 + step, y + 3 + step, 1, 5 - 2 * step), GOLD)
            pen.text(choice.label, left + 18, y, colour)
            pen.text(choice.detail, left + width - 14, y, colour, anchor="right")
