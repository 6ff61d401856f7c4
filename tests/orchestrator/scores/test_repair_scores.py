from types import SimpleNamespace

from gauntlet_workers.contract import Verdict
from orchestrator.extraction import Strategy
from orchestrator.records.runs import Row
from orchestrator.records.variants import Variant
from orchestrator.scores.feedback import Mending, feedback_scores

VARIANT = Variant(Strategy.AUTO)


def repair(*conversations):
    rows = [
        Row(seq, "m", "s", str(seq), 0, VARIANT, Verdict(verdict), None, None, number)
        for seq, verdicts in enumerate(conversations)
        for number, verdict in enumerate(verdicts.split())
    ]
    score = SimpleNamespace(model="m", suite="s", extraction=VARIANT.extraction, build=VARIANT.build)
    return feedback_scores([score], rows, [], 2)[0]


def test_a_failed_request_does_not_raise_the_share():
    found = repair("passed", "no_code unjudged", "no_code no_code unjudged", "no_code no_code passed")
    assert found.pass_after == {0: 0.25, 1: 0.25, 2: 0.5}
    assert found.reasons == [Mending(Verdict.NO_CODE, None, 2, 1)]


def test_every_round_has_the_samples_of_the_first():
    found = repair("wrong_output", "unjudged passed")
    assert (found.pass_after, found.reasons) == ({0: 0, 1: 0, 2: 0}, [])
