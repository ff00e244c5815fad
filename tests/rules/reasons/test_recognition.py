# ruff: noqa: RUF001
import pytest

from rules.reasons.comments import commented, padded, remark, remarks_in
from theseus_guard.rules.reasons.recognition import TeamWords, may_be_reason
from theseus_guard.source.languages import LANGUAGES
from theseus_guard.source.syntax.facts import read_facts

REASONS = [
    "See #481.",
    "Two tries (gt-2n28).",
    "Slow waker, see bd-481",
    "As in issue 12.",
    "Two tries prevent a lost label.",
    "Sorted, so the diff is stable.",
    "A single try would lose every label that arrives while the printer is still warming up.",
    "Older firmware silently drops the first job.",
    "#481",
    "Fixes #7",
    "LIB-204/205",
    "acme/shop#12 explains it",
    "CVE-2024-3094",
    "GHSA-abcd-efgh-ijkl",
    "https://example.invalid/acme/shop/issues/9",
    "NOTE: the order matters",
    "SAFETY: checked above",
    "HACK",
    "Wait, otherwise the job is lost.",
    "This must not run twice.",
    "Early, to\navoid a race.",
    "Slow on purpose.",
    "NOTE(desk): see LIB-204",
    "seconds=0 never returns (see #481)",
    "Use a long wait, otherwise the printer drops the job.",
    "Broken in #9",
    "Refuse titles that look like flags (bd-2c0)",
    "Slow by design.",
    "type: ignore[misc]  # see #481",
    "noqa: E501  # long, because it is a URL",
    "pylint: disable=broad-except because of plugins",
    "https://example.invalid/vulnerability/PYSEC-2020-1",
    "retry=False because the queue retries by itself",
    "print(x) fails here, because x is lazy",
    "WARNING: the list is shared",
    "WARNING the list is shared",
    "CAUTION hot path",
    "NOTE最後に丸める",
    "先等待，因\n为打印机很慢",
    "印刷が遅いため、先に待つ",
    "프린터가 느리기 때문에 기다린다",
    "Espera, porque la impresora tarda",
    "Espera, pois a impressora demora",
    "Attendre, car l'imprimante dort",
    "Warten, weil der Drucker schläft",
    "Ждём, так как принтер спит",
    "先等待 because the printer is slow",
    "Skip Müller and Jörg, so the list stays short",
]
NOT_REASONS = [
    "Wait for the printer.",
    "Check whether it woke and, if so, print.",
    "Count the labels so far",
    "Re-use the utf-8 top-100 list on non-x86 and mid-2020s hosts",
    "Parse an id, e.g. gt-2n28",
    "Print the legacy label",
    "Log it at WARNING level",
    "Note: the tray helpers have been removed - use the options of the roll instead",
    "DEBUG, INFO, WARNING, ERROR",
    "Gibt das Etikett so zurück, wie es ist",
    "So sánh hai nhãn",
    "So sanh hai nhan",
    "等待打印机",
    "プリンタを待つ",
    "프린터를 기다린다",
    "Espera a la impresora",
    "Ждём принтер",
    "Stub it with sinon",
    "Fields: name, size, owner, group, mode, roll, tray, feed, speed, width, height, depth, colour",
    "lock.guards(printer)",
    "Encode as UTF-8, then SHA-256.",
    "ISO-8601 and RFC-3339 dates",
    "Background colour #333",
    "Paint it #123456 or #1a2b3c",
    "Step #2",
    "EAN-13 labels",
    "Otherwise, raise an error",
    "Print the amount due to the library",
    "assert job, 'a job must not be empty'",
    "raise Busy(\n    'late because asleep'\n)",
    "Otherwise, use the default.",
    "Returns True if ready, False otherwise.",
    "TODO: drop this because it is slow (#481)",
    "FIXME(LIB-204)",
    "noqa: PIE-786",
    "type: ignore[misc]",
    "noqa: E501, PIE-786",
    "pylint: disable=broad-except",
    "---- NOTE ----",
    "======\nLabels (LIB-204)\n======",
    "Copyright 2024 Acme. You must not use this file except under the licence.",
    'log.warning("skipped because busy")',
    'reason = "must not wait"',
    'if busy:\n    raise Busy("LIB-204")',
]


@pytest.mark.parametrize("text", [*REASONS, *NOT_REASONS])
def test_what_counts_as_a_reason(text):
    assert remark(text).prose.is_reason == (text in REASONS)


@pytest.mark.parametrize("text", REASONS)
def test_quick_look_passes_over_no_reason(text):
    (cached,) = read_facts(LANGUAGES["python"], commented(text).encode()).remarks
    assert may_be_reason(cached, TeamWords())


@pytest.mark.parametrize(
    ("start", "filler", "floor", "sign"),
    [
        ("The printer might miss the", "roll", 12, "hint"),
        ("The printer might silently miss", "roll", 7, "hint"),
        ("Drukarka gubi pierwszą etykietę", "rolki", 13, "length"),
        ("Rhaid aros nes bydd", "barod", 13, "length"),
        ("Принтер теряет этикетку", "рулон", 13, "length"),
        ("프린 터가", "라벨", 13, "length"),
        ("打印 可能 很慢", "标签", 12, "hint"),
    ],
)
def test_weak_signs_count_from_a_length(start, filler, floor, sign):
    assert remark(padded(start, floor, filler)).prose.sign == sign
    assert remark(padded(start, floor - 1, filler)).prose.sign is None


@pytest.mark.parametrize("text", [padded("Print the label", 30), padded("打印 标签", 30, "标签")])
def test_length_alone_counts_in_neither_english_nor_chinese(text):
    assert not remark(text).prose.is_reason


@pytest.mark.parametrize(("words", "is_reason"), [(8, False), (9, True)])
def test_short_text_between_rules_is_a_banner(words, is_reason):
    assert remark(f"--- {padded('NOTE', words)} ---").prose.is_reason == is_reason


@pytest.mark.parametrize(
    ("cue", "text", "is_reason"),
    [
        ("oherwydd", "Aros Oherwydd oer", True),
        ("Er mwyn", "Aros er\nmwyn cynhesu", True),
        ("gan", "Aros ganol dydd", False),
        ("c.q.", "Wacht cxqx even", False),
        ("เพราะ", "รอเพราะช้า", True),
    ],
)
def test_cue_of_a_team(cue, text, is_reason):
    assert not remark(text).prose.is_reason
    assert remark(text, cues=[cue]).prose.is_reason == is_reason


@pytest.mark.parametrize(
    ("text", "tickets"),
    [
        ("PAY-481の対応", {"PAY-481"}),
        ("参见PAY-481/482和#77", {"PAY-481", "PAY-482", "#77"}),
        ("이슈#481에서 수정", {"#481"}),
        ("PAY24-481 and PAY_EU-481", {"PAY24-481", "PAY_EU-481"}),
        ("AB#481", {"#481"}),
        ("As in !481 and acme/shop!4", {"!481", "acme/shop!4"}),
        ("Up to MAX_ROWS-1, BUF_SIZE-16 or SHA256-128", set()),
        ("Fails when x !=481", set()),
        ("使用UTF-8编码", set()),
    ],
)
def test_tickets(text, tickets):
    assert remark(text).prose.tickets == tickets


def test_own_ticket_pattern_may_touch_a_japanese_letter():
    assert remark("件T77の対応", tickets=[r"\bT\d+\b"]).prose.tickets == {"T77"}


@pytest.mark.parametrize(
    ("path", "comment", "said"),
    [
        ("a.ts", "// eslint-disable-next-line no-console, no-alert -- slow, see PAY-481", "-- slow, see PAY-481"),
        ("a.ts", "// @ts-expect-error because the types lag", "because the types lag"),
        ("a.ts", "/* eslint no-workaround: 0,\n   no-race: 1 */", ""),
        ("a.go", "//nolint:errcheck // fine, because it is closed", "// fine, because it is closed"),
        ("a.go", "//go:generate mock -because", ""),
    ],
)
def test_only_what_follows_a_directive_can_be_a_reason(path, comment, said):
    (found,) = remarks_in(f"{comment}\nwait()\n", path)
    assert (found.prose.said if found.prose.is_reason else "") == said


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.rb", "=begin\nSlow on purpose.\n=end\nwait\n"),
        ("a.php", "<?php\n# Slow on purpose.\nwait();\n"),
        ("a.php", "<?php\n// Slow on purpose.\nwait();\n"),
        ("a.c", "int wait; ///< Slow on purpose.\n"),
        ("a.c", "int wait; /**< Slow on purpose.*/\n"),
        ("a.rs", "//! Slow on purpose.\nfn wait() {}\n"),
        ("a.sh", "## Slow on purpose.\nwait\n"),
    ],
)
def test_markers_are_no_part_of_the_text(path, source):
    assert [found.comment.text for found in remarks_in(source, path)] == ["Slow on purpose."]
