"""Turns repeated code into decisions: the groups that the copy rules list, and ports between languages.

A port shares no tokens with its original, so it cannot be aligned. It is known by its words alone.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from theseus_guard.model import FunctionInFile, digest
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones, listing
from theseus_guard.rules.copies.candidates import functions_in
from theseus_guard.rules.copies.terms import WordRanker
from theseus_guard.rules.decisions.decision import Decision, Site
from theseus_guard.rules.decisions.detectors.stream import words
from theseus_guard.settings import Settings
from theseus_guard.shares import jaccard
from theseus_guard.source.words import one_spelling

_DETECTORS = {"exact": "clone", "renamed": "clone", "similar": "near-clone", "tiny": "tiny-rule"}
_SHARED_VOCABULARY = 0.2
_LONG_BODY = 10  # statements; from here on, the same shape is no accident
_PORT_WORDS = 5
_PORT_OVERLAP = 0.5
_NEAREST = 30  # functions of one language that may be ports of one function
_LABEL_NAMES = 3
# How each language says the same few things. A port changes exactly these words.
_IDIOMS = words(
    "self len length size append push add get set has keys values items entries map filter foreach includes contains "
    "join split strip trim lower tolowercase upper touppercase str string tostring int float number parseint "
    "parsefloat bool boolean list array dict object isinstance isarray math range enumerate sorted sort slice print "
    "console log error valueerror typeerror exception errorf sprintf fmt format some ok err none unwrap clone iter"
)


def site_of(one: FunctionInFile) -> Site:
    function = one.function
    return Site(one.path, function.line, function.end_line, function.qualified, (f"{one.body.prints.exact:x}",))


def _label(members: Sequence[FunctionInFile]) -> str:
    names = sorted(Counter(member.function.name for member in members).items(), key=lambda row: (-row[1], row[0]))
    shown = [name for name, _ in names[:_LABEL_NAMES]]
    return ", ".join([*shown, "…"] if len(names) > _LABEL_NAMES else shown)


def _decision(detector: str, members: Sequence[FunctionInFile]) -> Decision:
    cohesion = 1.0 if detector == "port" else _cohesion(members)
    return Decision(detector, _label(members), tuple(sorted(map(site_of, members))), cohesion=cohesion)


def _cohesion(members: Sequence[FunctionInFile]) -> float:
    first, *others = (member.body.vocabulary.split("\n") for member in members)
    return median(jaccard(first, other) for other in others)


def clone_groups(functions: Sequence[FunctionInFile], settings: Settings) -> Iterator[Decision]:
    for kind, members in listing.all_groups(functions, settings):
        if kind in clones.BLOCKING_KINDS or _say_the_same(members):
            yield _decision(_DETECTORS[kind], members)


def holder_of(snapshot: Snapshot, site: Site) -> FunctionInFile | None:
    """Finds the function that a site is, or the innermost one around it."""
    around = (one for one in functions_in(snapshot, [site.path]) if site_of(one).holds(site))
    return min(around, key=lambda one: (site_of(one) != site, -one.function.line), default=None)


def fragment_groups(snapshot: Snapshot) -> Iterator[Decision]:
    for places in listing.standing_fragments(snapshot):
        sites, holders = [], []
        for place in places:
            lines = snapshot.text(place.path).split("\n")[place.line - 1 : place.end_line]
            site = Site(place.path, place.line, place.end_line, place.name, (digest(*" ".join(lines).split()),))
            if holder := holder_of(snapshot, site):
                sites.append(site._replace(name=holder.function.qualified))
                holders.append(holder)
        if len(sites) > 1:
            yield Decision("fragment", f"part of {_label(holders)}", tuple(sorted(sites)))


def _say_the_same(members: Sequence[FunctionInFile]) -> bool:
    """Short functions of one shape and no words in common follow a habit, not a rule."""
    is_long = median(member.body.statements for member in members) >= _LONG_BODY
    return is_long or _cohesion(members) >= _SHARED_VOCABULARY


def port_spellings(vocabulary: Iterable[str]) -> set[str]:
    """Spells `row["unit_price"]` and `row.unitPrice` as one word, and drops what a port would change."""
    return {one_spelling(word.removeprefix('"')) for word in vocabulary} - _IDIOMS


def port_words(one: FunctionInFile) -> frozenset[str]:
    """Gives the words by which a port of a function is known, or none if there are too few to tell."""
    spelled = port_spellings(one.body.vocabulary.split("\n"))
    return frozenset(spelled if len(spelled) >= _PORT_WORDS else ())


def port_groups(functions: Iterable[FunctionInFile]) -> list[Decision]:
    return [_decision("port", members) for members in clones.joined(_ports(functions))]


def _ports(functions: Iterable[FunctionInFile]) -> Iterator[tuple[FunctionInFile, FunctionInFile]]:
    """Pairs each function with its ports in the families that sort before its own, so that a pair is met once."""
    spelled = {one: found for one in sorted(functions, key=site_of) if (found := port_words(one))}
    for family in sorted({one.family for one in spelled})[:-1]:
        natives = [one for one in spelled if one.family == family]
        ranker = WordRanker(natives, spelled.__getitem__)
        for one in [one for one in spelled if one.family > family]:
            for other in ranker.nearest(one)[:_NEAREST]:
                if _have_the_same_words(spelled[one], spelled[other]) and _are_of_one_size(one, other):
                    yield one, other


def _have_the_same_words(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= _PORT_WORDS and jaccard(one, other) >= _PORT_OVERLAP


def _are_of_one_size(one: FunctionInFile, other: FunctionInFile) -> bool:
    shorter, longer = sorted((one.body.statements, other.body.statements))
    return longer <= 2 * shorter + 1
