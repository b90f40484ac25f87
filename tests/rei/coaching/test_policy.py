import random
from io import BytesIO
from itertools import islice

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from rei.domain.cards import DECK
from rei.domain.facts import combos
from rei.domain.facts.equity import equity_of
from rei.domain.facts.ranking import rank_of
from rei.domain.policy.features import ANY_HAND
from rei.domain.policy.model import Policy
from rei.resources import POLICY_FILE, policy
from rei.training import corpus, measure
from rei.training.train import train
from tests.support.corpora import corpus as corpus_path


@pytest.mark.parametrize("size", [3, 4, 5])
def test_all_hands_are_ranked_at_once_as_they_are_one_by_one(size):
    cards = random.Random(size).sample([card for card in DECK if card.suit in "hs"], 16)
    board, ranks = tuple(cards[:size]), combos.ranks_on(tuple(cards[:size]))
    for hole in zip(cards[6::2], cards[7::2], strict=True):
        assert ranks[combos.index_of(hole)] == rank_of(hole + board)


@pytest.mark.parametrize("size", [0, 3, 4, 5])
@pytest.mark.parametrize("seed", range(3))
def test_equity_against_every_hand_is_equity_against_a_random_one(size, seed):
    cards = tuple(random.Random(seed).sample(DECK, 2 + size))
    ranged = policy().equity(cards[:2], cards[2:], [ANY_HAND])
    assert ranged == pytest.approx(equity_of(cards[:2], cards[2:], 1).share, abs=0.025)


def test_the_shipped_weights_are_small_plain_arrays():
    content = POLICY_FILE.read_bytes()
    with np.load(BytesIO(content), allow_pickle=False) as arrays:
        assert all(arrays[name].dtype.kind == "f" for name in arrays)
    assert len(content) < 200_000


def test_training_names_the_corpus_that_is_missing(tmp_path):
    with pytest.raises(CommandError, match="has no solver/pokerbench"):
        call_command("rei", "train", "--corpora", str(tmp_path))


@pytest.mark.slow
def test_training_on_a_sample_gives_a_policy_that_can_be_stored_and_has_learned():
    corpora = corpus_path("solver").parent
    rows = list(islice(corpus.solver_rows(corpora), 0, 1500, 5))
    hands = islice(corpus.played_hands(corpora / corpus.TRAINING_HANDS), 100)
    trained = Policy.from_bytes(train(rows, hands, print, policy().matchups).to_bytes())
    preflop, postflop, *_ = measure.against_solver(trained, rows)
    assert min(preflop.mean, postflop.mean) > 0.6


@pytest.mark.slow
def test_the_shipped_policy_meets_its_targets_on_kept_back_hands():
    hands = corpus.played_hands(corpus_path(corpus.KEPT_BACK_HANDS))
    blamed, bias, error, *_ = measure.against_play(policy(), hands)
    assert blamed.mean <= 0.1
    assert abs(bias.mean) <= 0.04
    assert error.mean <= 0.27
