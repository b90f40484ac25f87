from agl.core import bulk
from emotion.models import Event


def test_columns_that_a_row_leaves_out_get_their_defaults(game):
    row = {"game_id": game.pk, "type": "player.kill", "intensity": 0.5, "confidence": 0.9}
    bulk.run(bulk.insert(Event, [row, row]))
    first, second = Event.objects.all()
    assert first.pk != second.pk
    assert (first.data, first.warnings, first.has_rule, first.player) == ({}, [], True, None)
