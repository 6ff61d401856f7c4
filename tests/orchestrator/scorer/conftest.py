import pytest

import orchestrator


@pytest.fixture(scope="module")
def scorer():
    with orchestrator.Scorer(jobs=2, sandbox="bubblewrap") as opened:
        yield opened
