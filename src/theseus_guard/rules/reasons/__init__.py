"""Comments that said why, and what a change did with them. A deleted comment becomes a finding like this:

1. `losses` sees in the cached facts that a file has lost a comment which may be a reason. Most changes end here.
2. `sides` reads that file closely before and after, as `documents`: each comment, and the code that it governs.
3. `prose` leaves out commented-out code, directives and TODOs. `recognition` then tells a reason from narration by
   the patterns in `cues`, `foreign_cues` and `tickets`.
4. `successors` finds the new comments in its place or on its subject. If `rewording` finds that they still say why,
   and they cite its tickets, nothing is lost.
5. `fates` names the loss. The reason was *dropped* if `survival` finds all of its code, *rewritten* if `rewrites`
   finds other code in its place, and otherwise it went *with its code*.
6. `related_files` names other files that could tell more, and the steps are repeated with those.
7. `elsewhere` looks in the rest of the change for signs that the reason is not needed any more.
8. `levels` says whether the loss blocks, warns or is only a question, and `check` words the finding.

`merges` looks for reasons that the resolution of a merge lost. `restoration` and `placement` put a dropped reason
back, `retention` measures the losses for the report, and `listing` gives the reasons of one file.

It cannot see a reason that has no cue, or whether new prose says the same as the old.
"""
