import pytest

from tests.conftest import needs_speed
from tests.prove.differential import compare


@needs_speed
@pytest.mark.parametrize("first", range(0, 24, 8))
def test_no_level_that_random_play_completes_is_refused(first):
    verdicts = {seed: compare(seed, 20_000, 2_000_000) for seed in range(first, first + 8)}
    assert [seed for seed, verdict in verdicts.items() if verdict == "no_route"] == []
    assert "completable" in verdicts.values()
