"""The English wording that marks a comment as saying why. `recognition` says how many cues a comment needs."""

from theseus_guard.rules.reasons.rows import Row, Rows, phrases

MARKERS = Rows(
    Row(r"(NOTE|WHY|HACK|SAFETY|WORKAROUND|CAUTION)(?![A-Za-z\d_])", "NOTE the order", "NOTES of a loan"),
    # As the name of a log level, this word stands among others and opens no sentence.
    Row(r"WARNING ?[:\uff1a!]|(?<![^\n])WARNING[ ,-]+[A-Z]?[a-z]", "WARNING: shared list", "Log at WARNING level"),
    Row(r"(Why|Safety|Hack|Rationale|Caveat|Warning|Caution):", "Safety: checked above", "Safety limits"),
    Row(r"(IMPORTANT|CRITICAL|SECURITY|NB|INVARIANT)[:\uff1a]", "IMPORTANT: flush first", "CRITICAL level"),
    around=r"(?<![A-Za-z\d_.]){}",
)

# One of these is enough, in any comment.
CAUSES = phrases(
    Row(r"because", "twice, because it is slow", "be cause and effect"),
    Row(r"so", "sorted, so the diff is stable", "also sort the rest"),
    Row(r"due to|owing to|thanks to", "late due to the clock", "the due date"),
    Row(r"or else", "flush, or else it is lost", "the if or the else"),
    Row(r"since (we|it|they|this|these|there)", "skip, since it is empty", "loans since monday"),
    Row(r"(the|this|that) reason (is|being|why|we|it|that|this)", "the reason is speed", "log the reason"),
    Row(r"(this|that|which) is why|that's why", "that is why we copy", "tell the user why"),
    Row(r"work(s|ing)?[ -]?arounds?", "works around a slow disk", "work a round"),
    Row(r"on purpose|(is|are) by design|by design(?! \w)", "slow on purpose", "used by design tools"),
    Row(r"deliberate(ly)?|intentional(ly)?", "intentionally empty", "parse the intention"),
    Row(r"in order to", "copied in order to sort it", "keep them in order"),
    Row(r"to (avoid|prevent)", "early, to avoid a race", "go to avoidance mode"),
    Row(r"must(n't| not| never)", "this must not run twice", "must notify the desk"),
    Row(r"(do not|don't|never) (remove|delete|reorder|simplify|inline)", "do not reorder", "do not print"),
    Row(r"would (otherwise|break|fail|crash|leak|deadlock|hang|lose|race)", "a copy would leak", "what it would print"),
    # A consequence follows "otherwise". An instruction or a value after it only narrates a branch.
    Row(r"otherwise,? (the|an?|this|that|these|they|it|there|you)", "otherwise the job is lost", "otherwise, raise"),
    Row(r"otherwise,? (our|its|every|each|all|some|nothing)", "otherwise nothing prints", "false otherwise."),
    Row(
        r"otherwise,? we(?! (just |simply )?(use|return|fall|try|create|check|default|assume|keep|call))",
        "otherwise we lose the job",
        "otherwise we use the default",
    ),
    Row(
        r"otherwise [^.;]{0,80} (will|would|could|may|might|is|are|gets?)", "otherwise jobs get lost", "otherwise wait"
    ),
    Row(
        r"otherwise [^.;]{0,80} (fail|break|hang|leak|crashe|race|lose|drop)s?",
        "otherwise startup hangs",
        "otherwise start. it hangs",
    ),
)

# One of these is enough too, except in a doc comment, where they say what a function does.
PURPOSES = phrases(
    Row(r"avoid(s|ing)?|prevent(s|ing)?", "two tries prevent a lost sale", "the unavoidable case"),
    Row(r"ensures|guarantees|keeps|preserves|lets|allows|guards", "a set keeps this quick", "keep the first"),
    Row(r"(guard|protect|defend)(s|ing)? against", "guard against a stale id", "check against the list"),
    Row(r"to (ensure|guarantee|keep|preserve|allow|support|let)", "copied to keep the order", "to keeper"),
    Row(r"to (reduce|minimi[sz]e|satisfy|silence|appease|please)", "cast to satisfy mypy", "reduce the list"),
    Row(r"to (break|dodge) (an? |the )?(import |circular |cycl)\w*", "late, to break a cycle", "to break the line"),
    Row(r"(as|since) (it|they|we) (may|might|can|could|would|do|does)(n't)?", "copy, as it may change", "as it is"),
    Row(
        r"(per|see|by|under) (the )?((rfc|pep|sep)[ -]?\d+|spec)", "lower case, per rfc 3986", "parse an rfc 3339 date"
    ),
    Row(r"in case(?! of)", "reload, in case we left", "in case of an error, log it"),
    Row(r"hence|therefore|thus", "utc, hence no shift", "and then the rest"),
    Row(r"without (this|it|that),", "without this, it hangs", "go on without it"),
    Row(r"this (fixes|way|matters|is (needed|required|necessary|safe))", "this is needed on arm", "this is the end"),
    Row(r"(order|ordering) (matters|is (important|significant))", "order matters", "order the matters"),
    Row(r"must (\w+ ){1,4}(before|after|first|last)", "must run before the fork", "must be a number"),
    Row(r"(needed|required|necessary) (for|by|to)", "needed by the linker", "convert if needed"),
    Row(r"safe (to \w+|here|as|since)", "safe to unwrap: checked above", "build a safe name"),
    Row(r"for (\w+[ -]){0,3}compat(ibility)?", "kept for backwards compat", "check compatibility"),
    Row(r"for (\w+ )?(performance|speed|efficiency|safety|security)", "a set, for speed", "log the speed"),
    Row(r"for (\w+ )?(consistency|determinism|deterministic|reasons)", "sort for deterministic runs", "for runs"),
)

# Possibility, contrast, hazard and compatibility. Narration has them too, so they count only in longer prose.
HINTS = phrases(
    Row(r"(would|could|might)(n't)?|may|won't", "the id may be stale", "maybe print it"),
    Row(r"cannot|can't|can (still|also|be|cause|happen|appear|take|have)", "it can't seek", "scan the list"),
    Row(r"must|never|always", "it never blocks", "nevertheless print"),
    Row(r"since|caus(e|es|ed|ing)|lead(s|ing)? to|(which|this|that) means", "this causes a stall", "a causeway"),
    Row(r"rather than|instead|unlike|whereas", "a list instead of a set", "a steady list"),
    Row(r"but|however|(al)?though|even (if|when|after|on)", "slow but right", "the button"),
    Row(r"without (this|it|that|which)|regardless", "lost without this", "with or without a slash"),
    Row(r"no need|(don't|doesn't|do not|does not) need|no longer", "no need to lock", "we need the name"),
    Row(r"(doesn't|does not|don't|do not) (support|work|expose|allow|handle)", "ie does not support it", "support it"),
    Row(r"races?|racy|deadlocks?|toctou|contention|reentran\w+", "a race with the timer", "trace the call"),
    Row(r"leak(s|ed|ing)?|hang(s|ing)?|crash(es|ed|ing)?|panics?", "it leaks a handle", "change the handle"),
    Row(r"stale|silently|corrupt(s|ed|ion)?|spurious|flaky|flicker\w*", "fails silently", "silent mode"),
    Row(r"bugs?|quirks?|limitation|regression|breaks|wrong|incorrect(ly)?", "a bug in the driver", "debug output"),
    Row(r"idempotent|atomic(ally)?|safely|unsafe|safer|defensive(ly)?", "the rename is atomic", "an atom"),
    Row(r"attack(s|ers?)?|malicious|injection|untrusted|vulnerab\w+", "an attacker picks it", "attach it"),
    Row(r"expensive|cheap(er)?|faster|slower|overhead|too (slow|large|many)", "a stat is cheap", "the fast path"),
    Row(r"(in)?compatib(le|ility)|legacy|deprecated|upstream", "legacy clients send it", "up the stream"),
    Row(r"older|previously|historically|used to be|originally", "older clients omit it", "the folder"),
    Row(r"windows|macos|linux|posix|safari|firefox|chrome|android|ios", "fails on windows", "the window"),
    Row(r"some (\w+ )?(clients|servers|browsers|providers|versions|systems)", "some clients omit it", "some rows"),
    Row(r"note|important|crucial|beware|careful|assum(es?|ing|ption)", "note the order", "the notebook"),
    Row(r"non-fatal|best[- ]effort|harmless|acceptable", "cleanup is best-effort", "the best match"),
    Row(r"(rfc|pep|sep)[ -]?\d*|spec|specification", "rfc 9110 says when", "a special case"),
    Row(r"https?://\w+", "see https://example.invalid", "an https client"),
)

# A note on where some code went is history, and explains nothing that is still here. Its hints do not count.
ABOUT_REMOVED_CODE = phrases(
    Row(
        r"(has|have) been (removed|moved)(?= to | in favou?r| ?[-\u2014:(])",
        "it has been removed - use x",
        "it may have been removed",
    ),
    Row(
        r"(is|are) now (handled|done|defined) (in|by)",
        "this is now handled by the queue",
        "errors are handled by the caller",
    ),
)

# Taken out before the cues above are looked for.
LOOKALIKES = phrases(
    Row(r"so far|so on|so-called|(if|or|do|does|doing|did) so", "the total so far", "sorted so we can bisect"),
    Row(r"(lib\w*)?\.so", "load the .so file", "slow. so cache it"),
    Row(r"(amount|balance|payment|sum|total)s? due to", "the amount due to the library", "late due to the clock"),
    Row(r"(ever|time|seconds|minutes|hours|days) since", "days since we met", "skip since we know"),
    Row(r"prevent (the )?default", "prevent default", "prevent the loss"),
    Row(r"(if|when|as|not) (needed|required|necessary)", "pad if needed for the label", "needed for the label"),
    Row(r"(check|see|test) (if|whether|that) [^.;,:(]{0,80}", "check if the plan allows it", "check, so it holds"),
)
OTHER_HALF_OF_AN_IF = Rows(
    Row(r"\bif\b.{0,200}?\botherwise\b", "if ready, go; otherwise it waits", "otherwise it waits")
)
PREDICTIONS = phrases(Row(r"would|will", "otherwise it will hang", "otherwise it waits"))

# How a reference states its contract.
CONTRACTS = phrases(
    Row(r"must not be \W{0,8}(null|nil|none|empty|blank|negative|zero)", "must not be `null`", "must not be shared")
)
DOC_TAGS = Rows(
    Row(r"@\w", "@param key because", "mail me@example.invalid"),
    Row(r"# (Errors|Panics)", "# Errors", "# Safety"),
    Row(r"<(param|returns|exception|typeparam)\b", '<param name="key">', "<remarks>"),
    Row(r"- (Parameters?|Returns|Throws)\b", "- Returns: the key", "- Note: slow"),
    around=r"(?m)^[ \t]*+{}",
)

UNFINISHED = Rows(
    Row(r"^\W{0,20}(TODO|FIXME|XXX)\b", "- todo later", "the todo list"),
    Row(r"\b(TODO|FIXME)[:(]", "Slow. TODO(ann): mend", "a TODO list"),
    around=r"(?im){}",
)
LICENCES = Rows(
    Row(r"^\W{0,20}copyright\b", "Copyright Acme", "Print the copyright line"),
    Row(r"copyright\s+(\(c\)|©|\d{4})", "Portions copyright 2020", "the copyright page"),
    Row(r"spdx-license|licen[sc]ed under", "Licensed under the MIT licence", "Check the licence key"),
    Row(r"all rights reserved|permission is hereby", "All rights reserved.", "Check all rights"),
    Row(r"general public licen", "the GNU General Public License", "for the general public"),
    around=r"(?im){}",
)
RULED_LINES = Rows(
    Row(r"^[ \t]*+([-=*#~_+]{3}|[─━═]{2})", "--- Labels", "- Labels"),
    Row(r"([-=*#~_+]{3}|[─━═]{2})[ \t]*+$", "Labels ===", "a === b"),
    around=r"(?m){}",
)

# A line of commented-out code, once its strings are emptied.
CODE_SHAPES = Rows(
    Row(r"\w\(", "wait(5)", "wait (5 s)"),
    Row(r"[\w\])] ?[-+:]?= ?\S", "wait = 5", "=== wait"),
    Row(r"[;{(\[]$", "wait 5;", "wait; then go"),
    Row(r"^[\])}]+[;,]?$", "});", ") and so on"),
    Row(r'^(""|\w+),$|^""$', "wait,", "wait, then go"),
    Row(r'^(assert|raise|return|import|from|if) .*""', 'return ""', "return early"),
)

# What a comment that only narrates starts with.
NARRATING_VERBS = frozenset(
    "add append apply build calculate call check clean clear close collect compute convert copy create define delete "
    "do execute extract fetch filter find format generate get handle initialize initialise invoke iterate load log "
    "look loop make open parse perform prepare print process read register remove render return run save send set "
    "sort start store try update validate write".split()
)
ABOUT_TYPES = phrases(
    Row(r"typ(es?|ed|ing)|annotat\w+|generics?|(co|in|contra)variant", "typed loosely on purpose", "a typical case"),
    Row(r"mypy|pyright|ty|tsc|typescript", "so that mypy passes", "so that it passes"),
)
