"""Reads comments from a string, with no repository."""

from theseus_guard.rules.reasons.documents import Document
from theseus_guard.rules.reasons.recognition import TeamWords
from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.outline import read_outline


def remarks_in(source, path="a.py", **team):
    language = language_of(path)
    return Document(path, language, read_outline(language, source.encode(), False), TeamWords(**team)).remarks


def commented(text):
    return "".join(f"# {line}\n" for line in text.split("\n")) + "wait()\n"


def remark(text, **team):
    (only,) = remarks_in(commented(text), **team)
    return only


def padded(text, words, filler="roll"):
    return " ".join([text, *[filler] * (words - len(text.split()))])
