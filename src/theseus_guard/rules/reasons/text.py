"""Measures the text of a comment in any script: its words, its length, and whether it is English."""

import re
from functools import lru_cache

from theseus_guard.source.words import stem, words_in

# Chinese, Japanese and Korean letters. No space need stand between them and a word, a ticket or the end of a line.
CJK = "\u1100-\u11ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
THAI = "\u0e00-\u0e7f"
# A byte that is not UTF-8 is read as a replacement mark. It stands for some letter, so it is counted as one.
_UNKNOWN_LETTER = str.maketrans("\N{REPLACEMENT CHARACTER}", "\N{LATIN LETTER BIDENTAL PERCUSSIVE}")
_ACCENTED = re.compile("[\u00df-\u024f\u1e00-\u1eff]")
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f\u1e00-\u1eff]")

_FILLER = frozenset(
    "a an and are as at be by for from if in is it its not of on or so that the then this to we with".split()
)
# Short words that are frequent in English. Those that other languages share, such as "so", "in" and "a", are left out.
_ENGLISH = frozenset(
    "the and are with that this these when if not from it its for or but has have does only can will would should must "
    "which into than then because instead without before after each any they there be been use to of is".split()
)
# The same for other languages in Latin letters, less those that English or code has too, such as "die" and "per".
_NOT_ENGLISH = frozenset(
    """
    der das dem ein eine einen einem einer und oder nicht ist sind wird werden mit von zu zum zur auf aus bei nach wie
    wenn dass nur noch auch sich sie wir hier alle kein keine gibt
    het een niet voor naar wordt zijn deze omdat
    el la las los que para por una uno sin cuando como pero este esta cada
    da uma com sem nao pelo pela quando dos ao
    le les une est pour dans avec sur qui pas du ce cette
    il di che della nel sono gli questo
    cua khong voi cac duoc trong neu sanh luong hoac nhung
    yang dan untuk tidak dengan dari
    nie jest dla bir ile och att inte ikke
    """.split()
)


def words_of(text: str) -> str:
    """Gives the words in lower case with single spaces, so that a comment is the same however it is wrapped."""
    return " ".join(words_in(_spaced(text)))


def _spaced(text: str) -> str:
    return text if text.isascii() else re.sub(f"[{CJK}]", r" \g<0> ", text.translate(_UNKNOWN_LETTER))


def is_cut_from(old: str, new: str) -> bool:
    """Tells whether the new words are all among the old ones, in the same order and the same case."""
    remaining = iter(re.findall(r"\w+", _spaced(old)))
    return all(word in remaining for word in re.findall(r"\w+", _spaced(new)))


@lru_cache(maxsize=8192)
def content_of(text: str) -> frozenset[str]:
    """Gives the stems of the words that carry meaning. Each two Chinese, Japanese or Korean letters count as one."""
    pairs = []
    if not text.isascii():
        joined = re.sub(rf"(?<=[{CJK}])\s+(?=[{CJK}])", "", text)
        pairs = re.findall(f"(?=([{CJK}]{{2}}))", joined)
        text = re.sub(f"[{CJK}]", " ", text.translate(_UNKNOWN_LETTER))
    return frozenset(pairs) | {stem(word) for word in words_in(text) if word not in _FILLER}


def length_of(text: str) -> int:
    """Counts words. In a script without spaces, it counts as many letters as a word usually has."""
    text = re.sub(r"https?://\S+", "", text)
    if text.isascii():
        return len(re.findall(r"\w\S*", text))
    text = text.translate(_UNKNOWN_LETTER)
    letters = len(re.findall(f"[{CJK}]", text)) / 2 + len(re.findall(f"[{THAI}]", text)) / 5
    return round(letters) + len(re.findall(r"\w\S*", re.sub(f"[{CJK}{THAI}]", " ", text)))


def sentences_in(text: str) -> list[str]:
    """Splits at a full stop, at a blank line, and before a line that opens with a capital or a bullet."""
    parts = re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[\u3002\uff01\uff1f])|\n(?=[A-Z][a-z ]|[-*] |\n)", text)
    return [part.strip() for part in parts if part.strip()]


def _plain_words(text: str) -> list[str]:
    """Leaves out quotations, addresses and names from the code, which say nothing of the language around them."""
    if not text.isascii():
        text = re.sub(f"[{CJK}]", " ", text)
    unquoted = re.sub(r"`[^`]*`|\"[^\"]*\"", " ", text)
    return words_in(" ".join(word for word in unquoted.split() if not re.search(r"[_/=\d]", word)))


def is_in_another_latin_language(text: str) -> bool:
    """Tells whether more of its words show a language such as German or Vietnamese than show English."""
    words = _plain_words(text)
    english = sum(word in _ENGLISH for word in words)
    foreign = sum(word in _NOT_ENGLISH or bool(_ACCENTED.search(word)) for word in words)
    return foreign > english


def is_foreign_prose(text: str, length: int) -> bool:
    """Tells whether it has at least `length` words in a language other than English."""
    if length_of(text) < length:
        return False
    if is_in_another_latin_language(text):
        return True
    if not text.isascii():
        other_script = [word for word in text.translate(_UNKNOWN_LETTER).split() if _OTHER_SCRIPT.search(word)]
        if 2 * length_of(" ".join(other_script)) > length_of(text):
            return True
    # A language that no list knows shows itself by a run of plain words without an English one.
    plain = [word for word in text.split() if word.rstrip(",.").isalpha() and word[1:] == word[1:].lower()]
    is_a_list = 4 * text.count(",") >= len(plain)
    words = words_in(text)
    looks_english = not _ENGLISH.isdisjoint(words) or sum(word in _FILLER for word in words) > 2
    return len(plain) >= length and not is_a_list and not looks_english


def is_chinese(text: str) -> bool:
    return bool(re.search("[\u3400-\u9fff]", text)) and not re.search("[\u3040-\u30fa\uac00-\ud7af]", text)
