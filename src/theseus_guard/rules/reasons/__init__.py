"""Comments that said why, and what a change did with them. A deleted comment becomes a block like this:

1. `retention` sees in the cached facts that a file has lost a comment which may be a reason. Most changes end here.
2. `documents` reads that file closely on both sides: each comment, and the code that it governs. Lines that a syntax
   error spoils are left out.
3. `recognition` tells a reason from narration, a directive or commented-out code, by the rows of `cues` and `tickets`.
4. `whereabouts` finds the comment's function at head, though it was moved or renamed.
5. `survival` looks for the governed code: as it was written, then as `loose_code`, without local names and annotations.
6. `rewording` looks for the reason among the new comments. If it lives on there, nothing is lost.
7. `fates` gives the result. If the code is all still there the reason was dropped, which blocks unless `doubts` finds
   a sign that it went stale or was said anew. If `rewrites` finds other code in its place, that warns. Otherwise it
   went with its code, which is only listed.
8. `related_files` names the other changed files that could tell more, and the steps are repeated with those.

`restoration` works out where a dropped reason goes back, and `listing` gives the reasons of one file.

Cannot see a reason that is not in English or has no cue, or whether new prose says the same as the old.
"""
