"""Whether a new function does in other words what an existing one does.

Siblings are about the same things too, such as `add_label` and `remove_label`, so shared words alone prove little. The
names must agree as well, or else the two must share rare callees, with no other function nearly as close.
"""

from theseus_guard.model import FunctionInFile
from theseus_guard.rules.copies import idioms
from theseus_guard.rules.copies.near import Pair, is_varied
from theseus_guard.rules.copies.purpose import meanings_of
from theseus_guard.rules.copies.terms import identifiers_of
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax import codes as c

_LEAST_TOKENS, _SIZES = 15, 2.5  # and how many times longer one may be
_SMALL_COPY_TOKENS, _VARIANT_TOKENS = 12, 40
# The least `Pair.subject`, by what else speaks for it.
_ONE_NAME, _AGREEING_NAMES, _VARIANT, _ALONE, _RARE_WORDS = 0.5, 0.7, 0.8, 0.88, 0.45
LEAST_VOCABULARY, _MOST_VOCABULARY, _REWORDED = 0.2, 0.8, 0.6
_ONE_SHAPE = 0.9  # with other callees, as two lists of routes have
_OF_MANY = "all array batch bulk count each list many"  # `parse_tag_list` does not do the job of `parse_tag`
_LEAD, _FAR_AHEAD, _SHARED_RARE_WORDS, _SHARED_VOCABULARY = 0.2, 0.45, 2, 0.6
_THIN_STATEMENTS = 2


def _calls(caller: FunctionInFile, callee: FunctionInFile) -> bool:
    return callee.function.name in identifiers_of(caller) and caller.function.name != callee.function.name


def _is_free(placed: FunctionInFile) -> bool:
    """Neither a method nor a closure, so that anyone could call it."""
    return "." not in placed.function.qualified


def _is_comparable(pair: Pair) -> bool:
    new, old = pair.new, pair.old
    longer = max(new.body.tokens, old.body.tokens)
    is_sized = pair.tokens >= _LEAST_TOKENS and longer <= _SIZES * pair.tokens
    is_plain = new.body.statements == 1 and len(meanings_of(new.function.name)) == 1
    if not is_sized or is_plain or new.function.name == "main" or _calls(new, old) or _calls(old, new):
        return False
    return pair.vocabulary >= LEAST_VOCABULARY and new.body.values == old.body.values and is_varied(new.body)


def is_same_job(pair: Pair) -> bool:
    if idioms.is_a_stand_in(pair.new) != idioms.is_a_stand_in(pair.old) or idioms.keeps_its_own_state(pair.new):
        return False
    return _is_small_copy(pair) or (_is_comparable(pair) and _has_evidence(pair) and _names_or_callees_agree(pair))


def _has_evidence(pair: Pair) -> bool:
    """A thin wrapper is what it calls. Under another name, few shared words count only if nothing else is close."""
    if pair.new.body.statements <= _THIN_STATEMENTS and not pair.new.body.branches and pair.tokens < _VARIANT_TOKENS:
        return pair.vocabulary >= _MOST_VOCABULARY
    stands_alone = pair.lead >= _FAR_AHEAD and pair.rare_words >= _SHARED_RARE_WORDS
    return pair.have_one_name or pair.vocabulary >= _SHARED_VOCABULARY or stands_alone


def _is_small_copy(pair: Pair) -> bool:
    """The very same body, under the floor of `duplicate`. One plain expression is not worth sharing."""
    new, old = pair.new, pair.old
    imports = new.body.codes.count(c.codes_of(t.FIXED, "import"))
    does_something = new.body.statements - imports > 1 or new.body.branches
    is_same = new.body.prints.exact == old.body.prints.exact and pair.tokens >= _SMALL_COPY_TOKENS
    return is_same and does_something and _is_free(new) and _is_free(old) and new.function.name != "main"


def _is_evident(pair: Pair) -> bool:
    return pair.subject >= _ALONE and pair.vocabulary >= _SHARED_VOCABULARY


def _as_namesakes(pair: Pair, words: int) -> bool:
    """Methods of two types, and closures, share a name for many other reasons."""
    new, old = pair.new, pair.old
    is_one_method = new.function.method and new.function.qualified == old.function.qualified
    if is_one_method or (_is_free(new) and _is_free(old)):
        return pair.subject >= (_ONE_NAME if words > 1 else _AGREEING_NAMES)
    are_overrides = new.function.method and old.function.method
    return words > 1 and _is_evident(pair) and (not are_overrides or pair.vocabulary >= _MOST_VOCABULARY)


def _as_variants(pair: Pair, shared_words: int) -> bool:
    """One name holds the other, as `format_bytes_short` holds `format_bytes`."""
    if pair.new.path == pair.old.path:
        return pair.subject >= _VARIANT and pair.tokens >= _VARIANT_TOKENS
    if _is_free(pair.new) and _is_free(pair.old):
        return pair.subject >= _AGREEING_NAMES or (pair.subject >= _ONE_NAME and pair.lead >= 2 * _LEAD)
    return pair.subject >= (_AGREEING_NAMES if shared_words > 1 else _ALONE)


def _as_strangers(pair: Pair) -> bool:
    """Whoever wrote it beside the other had seen that one."""
    if pair.new.path == pair.old.path or not (_is_free(pair.new) and _is_free(pair.old)):
        return False
    stands_out = pair.subject >= _RARE_WORDS and pair.lead >= _LEAD and pair.likeness < _ONE_SHAPE
    return _is_evident(pair) or (stands_out and pair.rare_words >= _SHARED_RARE_WORDS)


def _share_most(pair: Pair) -> bool:
    """Siblings have one shape. These have the same rare callees in another."""
    is_reworded = pair.likeness < _REWORDED and pair.vocabulary >= _MOST_VOCABULARY
    return is_reworded and pair.rare_words > _SHARED_RARE_WORDS and _as_strangers(pair)


def _names_or_callees_agree(pair: Pair) -> bool:
    one, other = meanings_of(pair.new.function.name), meanings_of(pair.old.function.name)
    if one == other and pair.new.path != pair.old.path:
        return _as_namesakes(pair, len(one))
    if not (_is_free(pair.old) or pair.old.function.method):
        return False
    if one and other and (one < other or other < one):
        is_one_and_many = not (one ^ other).isdisjoint(meanings_of(_OF_MANY))
        return not is_one_and_many and _as_variants(pair, len(one & other))
    are_siblings = len(one - other) == len(other - one) == 1 and bool(one & other)
    return _as_strangers(pair) if not are_siblings else _share_most(pair)
