from engine import Entity, Rules, World


def add_charger(rules: Rules) -> None:
    rules.kind(
        "charger",
        size=(14, 14),
        group="enemy",
        sprite="walker",
        avoids_ledges=True,
        state={"sight": 96, "speed": 150},
    )
    rules.sound("charge", "laser1")

    @rules.each_tick("charger")
    def look(world: World, charger: Entity) -> None:
        if charger.vx:
            return
        x, y = charger.x + 7, charger.y + 7
        for way in (-1, 1):
            seen = world.cast(x, y, way * charger.state["sight"], 0, groups="player")
            if seen and seen.entity is world.player:
                charger.vx = way * charger.state["speed"]
                world.emit("charge", x=x, y=y)
