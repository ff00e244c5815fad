"""Chooses what a push is judged against. The runner names only the old tip, which a merge or rebase leaves behind."""

from theseus_guard.repo.git import Git
from theseus_guard.review.published import bases_of_push


def _default_branches(git: Git) -> dict[str, str]:
    """Gives each remote's default branch, as far as this clone knows. Only `git clone` records the remote's HEAD."""
    found = {}
    for remote in (git.ask("remote") or "").split():
        prefix = f"refs/remotes/{remote}/"
        recorded = (git.ask("symbolic-ref", "--quiet", f"{prefix}HEAD") or "").removeprefix(prefix)
        if branch := next((name for name in (recorded, "main", "master") if git.find_commit(prefix + name)), None):
            found[remote] = branch
    return found


def bases_for(git: Git, head: str, old_tip: str, pushed_to: str) -> list[str]:
    defaults = _default_branches(git)
    if pushed_to.removeprefix("refs/heads/") not in defaults.values():
        return bases_of_push(git, head, old_tip, "--remotes")
    # A default branch answers for the side branches that it takes in, but not for the upstream that it follows.
    return bases_of_push(git, head, old_tip, *(f"refs/remotes/{remote}/{name}" for remote, name in defaults.items()))
