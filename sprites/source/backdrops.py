"""Skies, far hills and trees. Backdrops repeat sideways."""

import math

import numpy as np
from pixels import Drawing, blank, noise, outlined, stamp

_WIDTH = 512
_HEIGHT = 288
_SKY_HEIGHT = 384


def _sky(bands: str, stars: int = 0) -> Drawing:
    """Bands of colour, which meet in thinning stripes."""
    sky = blank(_WIDTH, _SKY_HEIGHT)
    for y in range(_SKY_HEIGHT):
        band = (y - 80) / 170 * (len(bands) - 1) + (0, 0.2, 0.1, 0.3)[y % 4]
        sky[y] = bands[min(max(int(band), 0), len(bands) - 1)]
    for star in range(stars):
        x, y = int(noise(star, "x") * _WIDTH), int(noise(star, "y") * 190)
        sky[y, x] = "wlgs"[star % 4]
    return sky


def _ball(radius: int, letters: str) -> Drawing:
    """A ball in three tones, lit from the upper left."""
    y, x = (np.indices((2 * radius, 2 * radius)) + 0.5) / radius - 1
    rough = np.array([noise(at // 2, radius) for at in range(x.size)]).reshape(x.shape) * 0.16
    tones = np.digitize(np.hypot(x + 0.3, y + 0.45) + rough, (0.6, 1.15))
    return np.where(np.hypot(x, y) < 1, np.array(list(letters))[tones], ".")


def _clouds(letters: str) -> Drawing:
    clouds = blank(_WIDTH, 120)
    for number in range(6):
        cloud = blank(90, 24)
        puffs = 3 + number % 3
        for puff in range(puffs):
            radius = round(6 + 7 * math.sin(math.pi * (puff + 0.5) / puffs) * noise(number, puff))
            stamp(cloud, _ball(radius, letters), 16 + 11 * puff - radius, 26 - 2 * radius)
        stamp(clouds, cloud, number * 85, int(noise(number) * 90))
    return clouds


def _height(x: int, seed: str, waves: tuple[int, ...], jagged: bool) -> float:
    total = 0.0
    for count in waves:
        turn = (x * count / _WIDTH + noise(seed, count)) % 1
        total += (abs(2 * turn - 1) if jagged else 0.5 + math.sin(turn * math.tau) / 2) / count
    return total / sum(1 / count for count in waves)


def _range(letters: str, rise: int, waves: tuple[int, ...], jagged: bool = False) -> Drawing:
    """A line of hills. The letters are the crest, the lit face and the body."""
    hills = blank(_WIDTH, _HEIGHT)
    tops = [round(rise * (1 - _height(x, letters, waves, jagged))) for x in range(_WIDTH)]
    for x, top in enumerate(tops):
        hills[top:, x] = letters[2]
        hills[top : top + 3 + max(tops[x - 9] - top, 0) * 3 * jagged, x] = letters[1]
        cap = (0.4 * rise - top) * (0.7 + 0.4 * noise(x // 3)) if jagged else 1
        hills[top : top + max(round(cap), 0), x] = letters[0]
    return hills


def _pine(height: int, letters: str) -> Drawing:
    pine = blank(height // 2 + 2, height)
    middle = pine.shape[1] // 2
    pine[:, middle - 1 : middle + 1] = letters[2]
    for y in range(height - 5):
        reach = 1 + y // 6 + y % 8 // 2 * y // height + y % 8 // 3
        pine[y, max(middle - reach, 0) : middle + reach] = letters[1]
        if y % 8 < 4:
            pine[y, max(middle - reach, 0) : middle + reach - y % 8 * 2] = letters[0]
    return pine


def _forest(letters: str, pines: bool) -> Drawing:
    forest = blank(_WIDTH, _HEIGHT)
    for number in range(46):
        x = number * _WIDTH // 46 + int(6 * noise(number, letters))
        y = round(30 * _height(x, letters, (2, 5), False) + 12 * noise(number))
        tree = _pine(44, letters) if pines else _ball(11 + number % 5, letters)
        stamp(forest, tree, x, y)
        stamp(forest, blank(20, _HEIGHT, letters[2]), x + 2, y + len(tree) - 8)
    return forest


def _towers(letters: str, count: int) -> Drawing:
    """The letters are the wall, its lit side and the windows."""
    town = blank(_WIDTH, _HEIGHT)
    town[100:] = letters[0]
    for number in range(count):
        width = 23 + 8 * (number % 3)
        tower = blank(width, _HEIGHT, letters[0])
        tower[:, :4] = letters[1]
        tower[:5, np.arange(width) % 8 > 4] = "."
        tower[14:, :2] = tower[14:, -2:] = "."
        for y in range(24, 150, 22):
            if noise(number, y) < 0.6:
                tower[y : y + 6, width // 2 : width // 2 + 3] = letters[2]
        stamp(town, tower, number * _WIDTH // count, int(80 * noise(number, letters)))
    return town


def _cavern(letters: str, gap: int) -> Drawing:
    """Rock that hangs and rock that stands, with a gap between."""
    cavern = blank(_WIDTH, 2 * _HEIGHT)
    spires = _range(letters, 110, (7, 12, 23), jagged=True)
    cavern[_HEIGHT - 55 + gap :] = np.pad(spires, ((0, 55), (0, 0)), "edge")[: _HEIGHT + 55 - gap]
    stamp(cavern, spires[::-1], 130, -gap // 2)
    return cavern


def _tree() -> Drawing:
    tree = blank(54, 70)
    tree[30:, 23:31] = list("bbBBBBKK")
    tree[66:, 21:33] = list("bbbBBBBBBKKK")
    for x, y, radius in [(14, 0, 13), (1, 13, 12), (28, 11, 13), (8, 23, 11), (24, 24, 11)]:
        stamp(tree, _ball(radius, "GMD"), x, y)
    return outlined(tree, "E")[:-1]


def _bush() -> Drawing:
    bush = blank(34, 15)
    for x, y, radius in [(8, 0, 9), (0, 5, 7), (19, 4, 7)]:
        stamp(bush, _ball(radius, "GMD"), x, y)
    return outlined(bush, "E")[:-1]


def pictures() -> dict[str, Drawing]:
    return {
        "backdrops/day": _sky("iiCl"),
        "backdrops/dusk": _sky("Pmpfa"),
        "backdrops/dawn": _sky("nIIdP", stars=40),
        "backdrops/night": _sky("kndP", stars=160),
        "backdrops/clouds": _clouds("wwl"),
        "backdrops/dusk_clouds": _clouds("cfp"),
        "backdrops/mountains": _range("wlg", 120, (3, 7, 17), jagged=True),
        "backdrops/dusk_mountains": _range("mmP", 120, (3, 7, 17), jagged=True),
        "backdrops/hills": _range("GMM", 50, (2, 3, 7)),
        "backdrops/woods": _forest("DDE", pines=False),
        "backdrops/pines": _forest("sdd", pines=True),
        "backdrops/dusk_pines": _forest("dnn", pines=True),
        "backdrops/far_towers": _towers("dsg", 9),
        "backdrops/towers": _towers("nda", 6),
        "backdrops/far_cavern": _cavern("EEE", 10),
        "backdrops/cavern": _cavern("kkk", 70),
        "scenery/tree": _tree(),
        "scenery/bush": _bush(),
        "scenery/pine": outlined(_pine(62, "wDB"), "E")[:-1],
    }
