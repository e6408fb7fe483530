"""The buttons that a tick is given."""

from enum import IntFlag

from engine.physics import controller


class Button(IntFlag):
    """The buttons held during a tick. Join them with `|`."""

    NONE = 0
    LEFT = controller.KEY_LEFT
    RIGHT = controller.KEY_RIGHT
    UP = controller.KEY_UP
    DOWN = controller.KEY_DOWN
    JUMP = controller.KEY_JUMP
    ACTION = controller.KEY_ACTION
    DASH = controller.KEY_DASH


EVERY_COMBINATION = [Button(bits) for bits in range(2 * Button.DASH)]
