import pytest

from theseus_guard.rules.reasons.documents import Document
from theseus_guard.rules.reasons.recognition import TeamWords, may_be_reason
from theseus_guard.source.languages import LANGUAGES, language_of
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.outline import read_outline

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
    "type: ignore[misc]  # see #481",
    "noqa: E501  # long, because it is a URL",
    "pylint: disable=broad-except because of plugins",
    "https://example.invalid/vulnerability/PYSEC-2020-1",
    "retry=False because the queue retries by itself",
    "print(x) fails here, because x is lazy",
]
NOT_REASONS = [
    "Wait for the printer.",
    "Check whether it woke and, if so, print.",
    "Count the labels so far",
    "Re-use the utf-8 top-100 list on non-x86 and mid-2020s hosts",
    "Parse an id, e.g. gt-2n28",
    "Print the legacy label",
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


def remarks_in(language, source):
    return Document("a", language, read_outline(language, source.encode(), False), TeamWords()).remarks


@pytest.mark.parametrize("text", [*REASONS, *NOT_REASONS])
def test_what_counts_as_a_reason(text):
    python, source = LANGUAGES["python"], "".join(f"# {line}\n" for line in text.split("\n")) + "wait()\n"
    (remark,) = remarks_in(python, source)
    assert remark.prose.is_reason == (text in REASONS)
    if text in REASONS:
        assert may_be_reason(read_facts(python, source.encode()).remarks[0], TeamWords())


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
    assert [remark.comment.text for remark in remarks_in(language_of(path), source)] == ["Slow on purpose."]
