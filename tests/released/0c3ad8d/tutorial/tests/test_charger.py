from engine import Run, level_from_text, load_rules


def run_of(art):
    return Run(level_from_text(art, {"X": "charger"}), load_rules(__file__))


def test_a_charger_runs_at_a_player_that_it_sees():
    run = run_of("...... P....X ######")
    assert run.until("hurt") < 30
    assert run.events[0] == "charge"


def test_a_wall_hides_the_player():
    assert run_of("..#... P.#..X ######").wait(120).events == []
