"""Ranges as grids, over HTTP and in the terminal."""

from io import StringIO

from django.core.management import call_command

from tests.rei.online.builders import FLOP_DECISION, HAND, Table, changed

ACES, SEVEN_TWO_OFFSUIT = (0, 0), (12, 7)


def weight(answer, cell, place=0):
    return answer["ranges"][place]["grid"][cell[0]][cell[1]]


def test_each_opponent_who_is_still_in_has_a_grid(api):
    hand = Table(api).hand
    assert [each["name"] for each in api.get(f"{hand}/steps/2/ranges")["ranges"]] == ["B", "C"]
    [caller] = api.get(f"{hand}/steps/{FLOP_DECISION}/ranges")["ranges"]
    assert [len(row) for row in caller["grid"]] == [13] * 13
    chip = api.get(f"{hand}/steps/{FLOP_DECISION}", {"view": "villain"})
    assert caller["grid"] == chip["facts"]["villainRange"]
    api.get(f"{hand}/steps/99/ranges", status=404)


def test_hidden_cards_change_no_grid(api):
    hands = [Table(api, hand=each).hand for each in (HAND, changed(seat2={"hole": ["7d", "2c"]}))]
    one, other = (api.get(f"{hand}/steps/{FLOP_DECISION}/ranges") for hand in hands)
    assert one == other


def test_a_what_if_narrows_the_range_by_its_own_actions(api):
    body = {"step": 7, "action": {"type": "RAISE", "amountTo": 1200}}
    raised = api.post(f"{Table(api).hand}/branches/ranges", body)
    assert weight(raised, ACES) > 0.5 > weight(raised, SEVEN_TWO_OFFSUIT)


def test_the_terminal_draws_a_grid_at_each_decision():
    output = StringIO()
    call_command("rei", "replay", "rei/data/samples/priced-draw.json", "--ranges", stdout=output)
    assert output.getvalue().count("Neon's range") == 4
