import pytest

from rei.domain.online.reply import LineReply


@pytest.mark.parametrize(("given", "kept"), [(0.7, 0.7), (1, 1), (-1, None), (85, None)])
def test_a_confidence_out_of_range_is_dropped_and_the_line_kept(given, kept):
    document = {"statusTag": "ANALYZING", "keyLine": "Mind the price.", "confidence": given}
    assert LineReply.model_validate(document).confidence == kept
