import pytest

from rules.reasons.comments import padded, remark
from theseus_guard.rules.reasons.rewording import is_kept, is_replaced

REASON = "Hold on, because the cold spooler drops each early job that any desk hands it before dawn."
ON_ITS_SUBJECT, ON_ANOTHER = "The cold spooler", "The night porter"


@pytest.mark.parametrize(
    ("old", "start", "floor"),
    [
        pytest.param(REASON, "Slow, because", 5, id="another reason"),
        pytest.param(padded(REASON, 20), ON_ITS_SUBJECT, 8, id="prose on its subject"),
        pytest.param(padded(REASON, 20), ON_ANOTHER, 10, id="prose on another subject"),
        pytest.param(padded(REASON, 60), ON_ITS_SUBJECT, 8, id="a sentence for a long reason"),
        pytest.param(padded(REASON, 60), ON_ANOTHER, 17, id="a long sentence on another subject"),
    ],
)
def test_new_text_keeps_a_reason_from_a_length(old, start, floor):
    assert is_kept(remark(old), [remark(padded(start, floor, "tray"))], {"tray"})
    assert not is_kept(remark(old), [remark(padded(start, floor - 1, "tray"))], {"tray"})


@pytest.mark.parametrize(("cut", "expected"), [("On purpose, yes.", True), ("On purpose, oh yes.", False)])
def test_taking_out_three_words_only_tidies(cut, expected):
    left = "The spooler gets each job from the desk."
    assert is_kept(remark(f"{left} {cut}"), [remark(left)], set()) == expected


@pytest.mark.parametrize(("added", "expected"), [({"tray", "feed"}, False), ({"tray", "feed", "roll"}, True)])
def test_three_new_words_replace_a_reason(added, expected):
    assert is_replaced(remark(REASON), [remark(" ".join(added))], added, False) == expected
