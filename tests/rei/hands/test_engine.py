import pytest

from rei.domain.hand import ActionType, HandError
from rei.domain.tape import PotUpdate, Showdown
from tests.rei.hands.builders import nets, played

DRY_BOARD = "2c 7d 9h Js 3c"
CHECKED_DOWN = "/ 1 check, 0 check" * 3


def refusal(*args, **kwargs):
    with pytest.raises(HandError) as raised:
        played(*args, **kwargs)
    return raised.value


def prompt(*args, **kwargs):
    return played(*args, **kwargs).events[-1].state


def test_heads_up_the_button_acts_first_before_the_flop_and_last_after_it():
    assert prompt([1000, 1000]).action_chair == 0
    assert prompt([1000, 1000], "0 call, 1 check", "2c 7d 9h").action_chair == 1


def test_an_uncalled_bet_goes_back_and_is_no_part_of_the_pot():
    tape = played([1000, 1000], "0 raise 300, 1 call / 1 check, 0 bet 200, 1 fold", "2c 7d 9h")
    [update] = [event for event in tape.events if isinstance(event, PotUpdate)]
    assert (update.chair, update.returned, tape.total_pot) == (0, 200, 600)
    assert nets(tape) == [300, -300]


def test_antes_join_the_pot_but_not_the_bets():
    state = prompt([1000] * 3, table={"ante": 10})
    assert (state.pot, state.legal.call) == (180, 100)


def test_a_big_blind_ante_is_dead_money_in_the_main_pot():
    seats = [(200, "AsAh"), (1000, "KsKh"), (1000, "QsQh")]
    tape = played(seats, "0 allin, 1 allin, 2 allin", DRY_BOARD, table={"bb_ante": 100})
    assert nets(tape) == [500, 500, -1000]


def test_a_player_all_in_for_part_of_the_ante_wins_only_that_much_from_each():
    seats = [(4, "AsAh"), 1000, (1000, "QsQh")]
    assert nets(played(seats, "1 fold", DRY_BOARD, table={"ante": 10})) == [8, -60, 52]


def test_a_straddle_moves_the_action_and_keeps_its_option():
    straddle = {"straddles": [{"chair": 3, "amount": 200}]}
    assert prompt([1000] * 4, **straddle).action_chair == 0
    state = prompt([1000] * 4, "0 call, 1 fold, 2 call", **straddle)
    assert (state.action_chair, state.legal.check) == (3, True)


def test_a_short_big_blind_still_costs_the_others_a_full_one():
    assert prompt([1000, 1000, 30]).legal.call == 100


def test_a_table_that_lets_players_call_a_short_big_blind_for_less_is_followed():
    state = prompt([1000, 1000, 80], "0 call 80")
    assert (state.action_chair, state.legal.call) == (1, 30)


def test_a_small_blind_that_covers_the_only_all_in_is_not_asked_to_act():
    assert nets(played([(1000, "KsKh"), (30, "AsAh")], "", DRY_BOARD)) == [-30, 30]


def test_a_short_all_in_does_not_reopen_the_betting():
    error = refusal([5000, 400, 5000], "0 raise 300, 1 allin, 2 call, 0 raise 1500")
    assert (error.code, error.attr) == ("illegal_action", "actions.3")
    assert error.detail.endswith("may FOLD, CALL to 400.")


def test_a_call_costs_no_more_than_the_stack():
    assert prompt([200, 20], "0 allin", table={"sb": 1, "bb": 2}).legal.call == 18


def test_an_all_in_against_a_shorter_all_in_is_a_call():
    last = played([500, 9000], "0 allin, 1 allin").events[-1]
    assert (last.action_type, last.amount_to, last.all_in) == (ActionType.CALL, 500, False)


def test_each_side_pot_goes_to_the_best_hand_that_paid_into_it():
    seats = [(300, "AsAh"), (700, "KsKh"), (2000, "4s4h"), (1500, "QsQh")]
    tape = played(seats, "3 allin, 0 allin, 1 allin, 2 call", DRY_BOARD)
    assert [pot.amount for pot in tape.events[-2].state.pots] == [1200, 1200, 1600]
    assert nets(tape) == [900, 500, -1500, 100]


@pytest.mark.parametrize(
    ("table", "stack", "expected"),
    [({"sb": 1, "bb": 2}, 2, [0, -1, 1]), ({"sb": 0.05, "bb": 0.1}, 0.1, [0.02, -0.05, 0.03])],
)
def test_the_odd_chip_of_a_split_pot_goes_to_the_buttons_left(table, stack, expected):
    seats = [(stack, "AsKh"), 50, (stack, "AdKc")]
    assert nets(played(seats, "0 call, 1 fold", DRY_BOARD, table=table)) == expected


def test_a_hand_run_twice_pays_half_the_pot_on_each_board():
    seats = [(1000, "AsAh"), (1000, "KsKh")]
    tape = played(seats, "0 allin, 1 call", DRY_BOARD, extra_boards=["Kd 2d 5h 8s Tc"])
    assert nets(tape) == [0, 0]


@pytest.mark.parametrize(
    ("streets", "board", "last"),
    [
        ("0 call", "", "actionPrompt"),
        ("0 call, 1 check", "", "actionResult"),
        ("0 allin, 1 call", "2c 7d 9h", "board"),
        ("0 allin, 1 call", DRY_BOARD, "showdown"),
    ],
)
def test_a_hand_that_stops_or_hides_a_deciding_card_is_given_no_winner(streets, board, last):
    tape = played([(1000, "AsAh"), 1000], streets, board)
    assert (tape.end, tape.events[-1].type) == (None, last)


def test_a_showdown_lists_only_the_hands_that_are_known():
    last = played([(1000, "AsAh"), 1000], "0 call, 1 check" + CHECKED_DOWN, DRY_BOARD).events[-1]
    assert isinstance(last, Showdown)
    assert (last.shown, last.state.seat(1).cards) == ((0,), ())


@pytest.mark.parametrize(
    ("streets", "code", "step", "legal"),
    [
        ("1 fold", "out_of_turn", 0, "A (chair 0) may FOLD, CALL to 100, RAISE to 200-1,000"),
        ("0 check", "illegal_action", 0, "CALL to 100"),
        ("0 call 70", "illegal_action", 0, "CALL to 100"),
        ("0 raise 150", "illegal_action", 0, "RAISE to 200-1,000"),
        ("0 raise 1001", "illegal_action", 0, "RAISE to 200-1,000"),
        ("0 raise", "illegal_action", 0, "RAISE to 200-1,000"),
        ("0 allin 900", "illegal_action", 0, "ALLIN"),
        ("0 call, 1 check / 1 bet 50", "illegal_action", 2, "CHECK, BET to 100-900"),
        ("0 call / 1 check", "phase_mismatch", 1, "B (chair 1) may FOLD, CHECK"),
        ("0 fold, 1 check", "no_action_expected", 1, "nobody can act"),
        ("0 allin, 1 call / 1 check", "no_action_expected", 2, "nobody can act"),
        ("0 call, 1 check / 1 check, 0 check / 1 check", "missing_board", 4, "TURN"),
    ],
)
def test_an_illegal_hand_is_refused_with_the_step_and_what_was_legal(streets, code, step, legal):
    error = refusal([1000, 1000], streets, "2c 7d 9h")
    assert (error.code, error.attr) == (code, f"actions.{step}")
    assert legal in error.detail


@pytest.mark.parametrize(
    ("seats", "board", "more", "code"),
    [
        ([(100, "AsKs"), (100, "as2d")], "", {}, "duplicate_cards"),
        ([(100, "AsKs"), 100], "Ks 2d 3d", {}, "duplicate_cards"),
        ([(100, "As"), 100], "", {}, "invalid_cards"),
        ([100, 100], "2d 3d", {}, "invalid_cards"),
        ([100], "", {}, "invalid_seats"),
        ([100, 0], "", {}, "invalid_stack"),
        ([100, 100], "", {"dealer_chair": 7}, "invalid_chair"),
        ([100, 100], "", {"table": {"bb": 0}}, "invalid_table"),
    ],
)
def test_an_impossible_deal_is_refused(seats, board, more, code):
    assert refusal(seats, "", board, **more).code == code


def test_a_stated_result_that_pays_the_losing_hand_is_refused():
    result = {"nets": [{"chair": 0, "net": -1000}, {"chair": 1, "net": 1000}]}
    error = refusal([(1000, "AsAh"), (1000, "KsKh")], "0 allin, 1 call", DRY_BOARD, result=result)
    assert error.code == "result_mismatch"
