import pickle
from pathlib import Path

import cloudpickle

from verify import at_most
from verify.trials.rounds import Round, round_claim
from verify.trials.rounds.games import History


def test_a_claim_about_rounds_has_the_text_and_file_of_its_function_and_histories_for_cases():
    @round_claim("paid")
    def paid(played: Round):
        """The gain is at most 1."""
        return [at_most(played.paid, 1)]

    for claim in paid, pickle.loads(cloudpickle.dumps(paid)):
        assert claim.statement.text == "The gain is at most 1."
        assert claim.code_files() == [Path(__file__)]
        assert claim.case_type is History
