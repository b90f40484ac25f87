import pytest

from rei.domain.cards import parse_cards
from rei.domain.facts.equity import equity_of
from rei.domain.facts.holding import holding_of
from rei.domain.facts.starting import starting_hand
from rei.domain.facts.texture import texture_of


def holding(hole, board):
    return holding_of(parse_cards(hole), parse_cards(board))


@pytest.mark.parametrize(
    ("hole", "board", "category", "made"),
    [
        ("As Kd", "Ah 7c 2d", "pair", "top_pair"),
        ("Qs Qd", "Jh 7c 2d", "pair", "overpair"),
        ("9s 9d", "Jh 7c 2d", "pair", "pocket_pair"),
        ("3s 3d", "Jh 7c 4d", "pair", "underpair"),
        ("As 7d", "Jh 7c 2d", "pair", "second_pair"),
        ("As Kd", "Jh Jc 2d", "pair", "unpaired"),
        ("As 2c", "Jh Jc 2d", "two_pair", "second_pair"),
        ("3s 3d", "Jh Jc 9d 9s", "two_pair", "low_pair"),
        ("Js 7d", "Jh 7c 2d", "two_pair", "two_pair"),
        ("7s 7d", "Jh 7c 2d", "three_of_a_kind", "set"),
        ("As 7d", "7h 7c 2d", "three_of_a_kind", "trips"),
        ("As Kd", "7h 7c 7d", "three_of_a_kind", "unpaired"),
        ("As 2d", "3h 4c 5d", "straight", "straight"),
        ("2s 2d", "9h Tc Jd Qs Kh", "straight", "board"),
        ("Ah 2h", "9h Th 3h", "flush", "flush"),
    ],
)
def test_a_made_hand_is_named_for_what_the_hole_cards_add(hole, board, category, made):
    assert (holding(hole, board).category, holding(hole, board).made) == (category, made)


@pytest.mark.parametrize(
    ("hole", "board", "draws", "outs"),
    [
        ("Ah Kh", "9h 4h 2c", ("flush_draw",), 9),
        ("9s 8d", "7h 6c 2d", ("open_ended",), 8),
        ("5s 4d", "3h 2c Kd", ("open_ended",), 8),
        ("9s 8d", "6h 5c Kd", ("gutshot",), 4),
        ("As Kd", "Qh Jc 2d", ("gutshot",), 4),
        ("9s 7d", "Jh 8c 5d", ("double_gutshot",), 8),
        ("9h 8h", "7h 6h 2d", ("flush_draw", "open_ended"), 15),
        ("9h 8h", "6h 5h Kd", ("flush_draw", "gutshot"), 12),
        ("As Ad", "9h 8c 7d 6s", (), 0),  # the board's draw is everyone's
        ("As Ad", "9h 4h 2h Kh", (), 0),
        ("Ah Kh", "9h 4h 2c 7d Js", (), 0),
    ],
)
def test_outs_are_counted_once_and_only_for_the_players_own_draws(hole, board, draws, outs):
    assert (holding(hole, board).draws, holding(hole, board).outs) == (draws, outs)


def test_a_flush_draw_hits_as_often_as_the_textbook_says():
    draw = holding("Ah Kh", "9h 4h 2c")
    assert draw.hit_next == pytest.approx(9 / 47)
    assert draw.hit_by_river == pytest.approx(1 - 38 / 47 * 37 / 46)


def test_a_set_shrinks_when_four_of_a_suit_are_out():
    assert holding("7s 7d", "Jh 7c 2d").strength == "monster"
    assert holding("7s 7d", "Jh 7h 2h 9h").strength in ("medium", "weak")


def test_only_the_best_possible_hand_is_the_nuts():
    assert holding("Ah Kh", "9h 4h 2h").is_nuts
    assert not holding("Kh Qh", "9h 4h 2h").is_nuts


@pytest.mark.parametrize(
    ("hole", "opponents", "share"), [("As Ad", 1, 0.852), ("7s 2d", 1, 0.346), ("As Ad", 5, 0.492)]
)
def test_sampled_equity_is_close_to_the_known_figure(hole, opponents, share):
    equity = equity_of(parse_cards(hole), (), opponents)
    assert equity.share == pytest.approx(share, abs=0.015)
    assert f"{opponents} random hand" in equity.assumption


def test_equity_against_shown_cards_is_exact():
    shown = (parse_cards("Qs Qd"),)
    equity = equity_of(parse_cards("Ah Kh"), parse_cards("9h 4h 2c 7d"), 0, shown)
    assert equity.is_exact
    assert equity.share == pytest.approx(15 / 44)


def test_a_board_that_plays_for_everyone_is_split():
    assert equity_of(parse_cards("2s 3d"), parse_cards("Ah Kh Qh Jh Th"), 1).share == 0.5


@pytest.mark.parametrize(
    ("board", "wetness", "change"),
    [
        ("Ks 7d 2c", "dry", None),
        ("Ks 7s 2c", "semi_wet", None),
        ("9h 8h 7c", "wet", None),
        ("Ks 7s 2s", "wet", None),
        ("Ks 7s 2c 9s", "wet", "flush"),
        ("Ks 7d 2c 2h", "dry", "pair"),
        ("Qs 7d 2c Ah", "dry", "overcard"),
        ("9h 8d 7c Ts", "wet", "four_straight"),
    ],
)
def test_a_board_is_read_for_its_draws(board, wetness, change):
    texture = texture_of(parse_cards(board))
    assert (texture.wetness, texture.change) == (wetness, change)


@pytest.mark.parametrize(
    ("hole", "family"),
    [("Kd As", "premium"), ("Js Jd", "strong"), ("7h 6h", "suited_connector"), ("7h 2d", "junk")],
)
def test_starting_hands_fall_into_families(hole, family):
    assert starting_hand(parse_cards(hole)) == family
