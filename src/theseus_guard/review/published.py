"""What a push answers for: the commits that nobody had published. The pre-push hook and CI both ask here."""

from theseus_guard.repo.git import Git, decode
from theseus_guard.repo.history import list_commits


def bases_of_push(git: Git, head: str, old_tip: str, *published: str) -> list[str]:
    """Gives the newest commits under `head` that were public already. A finding must be new against each.

    There are several after a merge, and then the one from `old_tip` comes first. `published` holds commits, or options
    of `git rev-list` that name some.
    """
    own_base = git.merge_base(old_tip, head)
    pushed = list_commits(git, head, "--not", own_base, *published)
    if not pushed:
        return [head]
    parents = {parent for commit in pushed for parent in commit.parents}
    boundary = parents - {commit.id for commit in pushed}
    newest = decode(git.run("merge-base", "--independent", own_base, *boundary)).split()
    return sorted(newest, key=lambda commit: (commit != own_base, commit))
