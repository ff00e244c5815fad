"""The clauses of a ticket that depend on its kind of target: What, and Differences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from theseus_guard.output.markdown import code
from theseus_guard.output.plain import counted
from theseus_guard.report.shape import COMPLEX, length
from theseus_guard.rules.decisions.decision import OF_CODE, Site
from theseus_guard.tools.plan.brief import Brief, Excerpt
from theseus_guard.tools.plan.differences import Variant
from theseus_guard.tools.plan.output.ticket.pieces import SHOWN_ROWS, at, bullets, codes, fenced, question
from theseus_guard.tools.plan.owners import Candidate
from theseus_guard.tools.plan.subjects import ComplexFunction, Scattered, Tangle

_SHOWN_LINES = 12  # of one quotation
_SHOWN_PATCH_LINES = 30  # of all variants together
_SHOWN_OWNERS = 3
_WHO_OWNS = "Which area would have to change if this rule changed?"
_A_SITE = {
    "clone": "a function with this body, whatever its names",
    "near-clone": "a function with this body, or one a few edits from it",
    "tiny-rule": "a short function of this shape and with these words",
    "port": "a function, in any language, with half of these calls, properties and strings",
    "fragment": "a function that holds the calls, properties and strings of this run of statements",
    "string-set": "a list, union, enumeration, table or chain of tests with these members, or two thirds of them",
    "constant": "a constant with this name and value",
    "record": "an object or a constructor call that fills these keys in this way, or 70% of them",
    "contract": "a string or a pattern that holds this text",
    "comparison": "a test of a value with this name against this literal",
}


def _site(excerpt: Excerpt, is_quoted: bool) -> str:
    """A site of one line is always shown, since that takes no more room."""
    place = excerpt.place
    title = " ".join(filter(None, [at(place.path, place.line), place.name and code(place.name)]))
    title += f", in {code(excerpt.area)}"
    if len(excerpt.lines) == 1:
        return f"{title}: {code(excerpt.lines[0])}"
    return f"{title}\n{fenced(excerpt.lines, _SHOWN_LINES, indent='  ')}" if is_quoted else title


def _candidate(one: Candidate) -> str:
    barred = [path for path, cause in one.obstacles.items() if cause not in ("knot", "layer")]
    evidence = {
        "the named owner": one.is_named,
        "holds no site yet": not one.has_site,
        f"defines the rule as {code(one.defines)}": one.defines,
        f"imported by {counted(one.importers, 'other file')} with a site": one.importers,
        f"imports {codes(one.imports_back)}, so that would become a circular import": one.imports_back,
        f"would tie a knot with {codes(one.ties)}": one.ties,
        f"lies in a layer above {codes(one.upward)}": one.upward,
        f"cannot be imported by {codes(barred)}": barred,
        "ties no knot": not one.ties,
    }
    return f"{code(one.path)}, in {code(one.area)}: {'; '.join(text for text, holds in evidence.items() if holds)}"


def _what_of_decision(brief: Brief, subject: Scattered) -> Iterator[str]:
    decision = subject.decision
    spread = f"{counted(len(decision.sites), 'site')} in {counted(len(decision.paths), 'file')}"
    opening = f"One rule is written at {spread}: {code(decision.label)}."
    if brief.prediction.move == "consolidate":
        opening += (
            " Keep one site, in its owner, and make the others use it. Deleting the losing copies is part of done."
        )
    yield opening
    yield from _owner_of_decision(brief, subject)
    yield "### Sites"
    yield (
        f"Counting rule: a site is {_A_SITE[decision.detector]}, in source that is not a test. "
        "Verify this list, do not trust it: the same rule in other words is not in it."
    )
    # Differences shows the others against this one.
    usual = brief.variants[0].sites[0]
    yield bullets(_site(one, is_quoted=one.place[:2] == (usual.path, usual.line)) for one in brief.excerpts)
    if brief.near_misses:
        yield "These share half its members or more, and are not counted:"
        yield bullets(map(_variant, brief.near_misses), SHOWN_ROWS)
        yield question("Is any of them this rule, drifted further? If so, gather it too; if not, say why under Scope.")


def _owner_of_decision(brief: Brief, subject: Scattered) -> Iterator[str]:
    yield "### Owner"
    is_named = bool(subject.ruling and subject.ruling.owner)
    is_settled = is_named and brief.candidates[0].is_named and not brief.candidates[0].obstacles
    yield bullets(map(_candidate, brief.candidates[: 1 if is_settled else _SHOWN_OWNERS]))
    if all(one.obstacles for one in brief.candidates):
        yield "There is no file that every site may import, so the rule needs a new one."
    if not is_named or not brief.candidates[0].is_named:
        yield question(
            f"{_WHO_OWNS} That area owns it, even if it holds no site today; a folder of shared helpers owns nothing. "
            f"Record it with `theseus decide {subject.id} --name NAME --owner PATH` (a new file must be added to git "
            "first), and the gate will block any new site."
        )


def _what_of_knot(brief: Brief, subject: Tangle) -> Iterator[str]:
    first, second = map(code, subject.knot.areas)
    counts = f"{first} imports {second} {counted(len(subject.knot.forward), 'time')}"
    yield f"Two areas import each other: {counts}, and is imported by it {counted(len(subject.knot.backward), 'time')}."
    if brief.prediction.move == "untie":
        yield "Move code to the area that owns it, and edit nothing else. Deleting the old copy is part of done."
    yield "### Owner"
    yield "The files that cross, and the areas whose files import each:"
    rows = (
        f"{code(pull.path)}, in {code(pull.area)}: " + ", ".join(f"{code(area)} {n:,}" for area, n in pull.importers)
        for pull in brief.pulls
    )
    yield bullets(rows, SHOWN_ROWS)
    yield question(
        "For the code that crosses: which area would have to change if its rule changed? It belongs there. "
        "The thinner side is not always the wrong one."
    )
    yield "### Sites"
    yield (
        "Counting rule: a site is one file importing another across the two areas, re-exports and imports inside "
        "functions included. `sites` counts the direction that has fewer, so it is 0 once either is gone. "
        "Verify this list, do not trust it: computed imports are not in it."
    )
    thinner, thicker = subject.sides
    yield bullets(_site(excerpt, is_quoted=True) for excerpt in brief.excerpts[: len(thinner)])
    yield "The other direction, by the file that is imported:"
    importers = defaultdict(list)
    for edge in thicker:
        importers[edge.target].append(at(edge.path, edge.line))
    yield bullets(f"{code(target)}: {', '.join(places)}" for target, places in importers.items())


def _what_of_function(brief: Brief, subject: ComplexFunction) -> Iterator[str]:
    function, (excerpt,) = subject.function, brief.excerpts
    yield f"{code(subject.label)} has complexity {function.complexity:,}, in {counted(length(function), 'line')}."
    if brief.prediction.move == "rebuild":
        yield "Design it anew from what it must do. Deleting the old body is part of done."
    yield "### Owner"
    yield f"It lives in {code(subject.path)}, in {code(excerpt.area)}."
    yield question("Which rules does it decide, and does another area own any of them? Each one needs one home.")
    yield "### Sites"
    yield f"Counting rule: a site is this function, or one that the change adds, with a complexity over {COMPLEX}."
    yield bullets([_site(excerpt, is_quoted=False)])


def what(brief: Brief) -> Iterator[str]:
    subject = brief.subject
    if isinstance(subject, Scattered):
        return _what_of_decision(brief, subject)
    return _what_of_knot(brief, subject) if isinstance(subject, Tangle) else _what_of_function(brief, subject)


def _places(sites: Iterable[Site]) -> str:
    return ", ".join(at(site.path, site.line) for site in sites)


def _variant(variant: Variant, with_patch: bool = False) -> str:
    parts = [f"{verb} {codes(terms)}" for verb, terms in (("adds", variant.adds), ("lacks", variant.lacks)) if terms]
    if variant.patch and with_patch:
        return f"{_places(variant.sites)}:\n{fenced(variant.patch, kind='diff', indent='  ')}"
    if variant.patch:
        parts.append(f"{counted(len(variant.patch), 'line')} added or removed, too many to show")
    return f"{_places(variant.sites)}: {'; '.join(parts)}".rstrip()


def _variants(brief: Brief, subject: Scattered) -> Iterator[str]:
    usual, *others = brief.variants
    is_code = subject.decision.detector in OF_CODE
    if not others:
        yield "The sites have the same body; compare their signatures." if is_code else "The sites hold the same data."
        return
    says = "" if is_code else f" ({codes(usual.sites[0].terms)})"
    yield f"The most widespread version{says} is at {_places(usual.sites)}. Against it:"
    rows, room = [], _SHOWN_PATCH_LINES
    for variant in others:
        fits = len(variant.patch) <= room
        rows.append(_variant(variant, with_patch=fits))
        if fits:
            room -= len(variant.patch)
    yield bullets(rows)


def _differences_of_decision(brief: Brief, subject: Scattered) -> Iterator[str]:
    yield from _variants(brief, subject)
    is_prepared_apart = len(brief.preparations) > 1
    if is_prepared_apart:
        yield "They differ in the calls that change case or trim spaces, at each site or just before it:"
        yield bullets(f"{codes(calls) or 'none'}: {_places(sites)}" for calls, sites in brief.preparations.items())
    classes = "a fix, a named parameter, bounded and harmless, or kept and written up"
    if len(brief.variants) > 1 or is_prepared_apart:
        stays = "For each site that must stay, raise `sites` in the front matter by one, and say why here."
        yield question(f"Which is each difference: {classes}? {stays}")
    else:
        yield question(f"Do the sites use it alike? Class any difference that you find: {classes}.")


def differences(brief: Brief) -> Iterator[str]:
    subject = brief.subject
    if brief.prediction.move == "free-seam":
        yield "This change settles no difference. The new tests must hold each site to what it does today."
    if isinstance(subject, Scattered):
        yield from _differences_of_decision(brief, subject)
    elif isinstance(subject, Tangle):
        yield "There may be none: moved code arrives as it left, apart from layout, comments and imports."
        edges = [edge for side in subject.sides for edge in side]
        for mark, flags in (("inside a function", "deferred"), ("for types only", "type_only")):
            if places := list(dict.fromkeys(at(edge.path, edge.line) for edge in edges if getattr(edge, flags))):
                yield f"Imported {mark}, which may hide a circular import: {', '.join(places)}."
        yield question("Does any moved code depend on where it lives: a logger's name, a path, the order of imports?")
    else:
        yield "There is one site, so the differences are those between the old function and the new."
        yield question("Is any odd case a bug? Keep it and write it up; a fix is a change of its own.")
