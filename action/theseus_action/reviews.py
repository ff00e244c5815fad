"""What `acceptance: approved` needs of GitHub: who approved which commit."""

from collections.abc import Collection

from github import Github, GithubException
from github.PullRequestReview import PullRequestReview

from theseus_action.pull_request import connect
from theseus_action.retry import explain, patiently
from theseus_action.runner import Runner
from theseus_guard.model import TheseusError
from theseus_guard.review.approval import Approval, Reviews
from theseus_guard.review.event import Event

_VERDICTS = ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")  # a mere comment leaves the last of these standing
_WRITERS = """query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    latestOpinionatedReviews(first: 100, writersOnly: true) { nodes { author { login } } } } } }"""


def _may_write(client: Github, repository: str, number: int, login: str) -> bool:
    """A review's `author_association` will not do: a member or a collaborator may have read access only."""
    try:
        return client.get_repo(repository).get_collaborator_permission(login) in ("admin", "maintain", "write")
    except GithubException as error:
        if error.status == 404:
            return False
        if error.status != 403:
            raise
    # The read-only token of a fork may be refused a permission, but it can ask which reviews are by writers.
    owner, _, name = repository.partition("/")
    _, reply = client.requester.graphql_query(_WRITERS, {"owner": owner, "name": name, "number": number})
    reviews = reply["data"]["repository"]["pullRequest"]["latestOpinionatedReviews"]["nodes"]
    return {"author": {"login": login}} in reviews


def _people_of(client: Github, repository: str, commit: str) -> set[str]:
    """Gives the accounts that GitHub names as a commit's author and committer."""
    details = client.get_repo(repository).get_commit(commit).raw_data
    accounts = [details.get("author"), details.get("committer")]
    return {account["login"] for account in accounts if account}


def _reviews(client: Github, repository: str, number: int, author: str, commits: Collection[str]) -> Reviews:
    pull = client.get_repo(repository).get_pull(number)
    # Reviews come in the order in which they were begun, and a draft can be submitted after a later one.
    given = (review for review in pull.get_reviews() if review.user and review.state in _VERDICTS)
    latest = {review.user.login: review for review in sorted(given, key=lambda review: str(review.submitted_at))}
    approving = {login: review for login, review in latest.items() if review.state == "APPROVED"}
    people = {commit: _people_of(client, repository, commit) for commit in commits} if approving else {}

    def approval(login: str, review: PullRequestReview) -> Approval:
        is_bot = login.endswith("[bot]")
        may_write = not is_bot and _may_write(client, repository, number, login)
        own_commits = [commit for commit in commits if login in people[commit]]
        return Approval(login, review.commit_id or "", may_write, is_bot, own_commits)

    approvals = [approval(login, review) for login, review in approving.items()]
    return Reviews(author or pull.user.login, approvals)


def ask_reviews(runner: Runner, token: str, event: Event, commits: Collection[str]) -> Reviews:
    try:
        client = connect(runner.api_url, token)
        return patiently(lambda: _reviews(client, runner.repository, event.pull_request or 0, event.author, commits))
    except Exception as error:
        raise TheseusError(explain(error, "pull-requests: read").cause) from error
