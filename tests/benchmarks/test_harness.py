from tests.benchmarks import harness, on_pymunk, on_tilestep, scenes


def test_a_row_that_misses_its_target_says_so(capsys, monkeypatch):
    monkeypatch.setattr(harness, "MISSED", [])
    harness.show("slow", 2.0, "x", at_least=3)
    harness.show("fast", 4.0, "x", at_least=3)
    assert (harness.MISSED, capsys.readouterr().out.count("MISSED")) == (["slow"], 1)


def test_pymunk_finds_the_pairs_that_we_do():
    still = [(x, y, 0, 0, is_shot) for x, y, _, _, is_shot in scenes.drifters(1000, 400)]
    ours, theirs = set(), set()
    on_tilestep.boxes(still, 400, ours)(1)
    on_pymunk.boxes(still, 400, theirs)(1)
    assert len(ours) > 100
    assert ours == theirs
