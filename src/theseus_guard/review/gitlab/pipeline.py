"""What a GitLab pipeline asks us to judge, from its predefined variables."""

from collections.abc import Mapping

from theseus_guard.model import TheseusError
from theseus_guard.review.event import Event, commit_id, declared_move, tip

TOKEN_VARIABLE = "THESEUS_GITLAB_TOKEN"


class Pipeline:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self.token = self._given(TOKEN_VARIABLE)

    def _given(self, name: str) -> str:
        return self._environment.get(name, "").strip()

    def _required(self, name: str) -> str:
        if not self._given(name):
            raise TheseusError(f"{name} is not set; outside GitLab CI, use `theseus check --base REV --format gitlab`")
        return self._given(name)

    @property
    def server_url(self) -> str:
        """This has no default, so that the token of a company's own GitLab never goes to another."""
        return self._required("CI_SERVER_URL").rstrip("/")

    @property
    def project(self) -> str:
        """This is the project that holds the merge request. A fork's pipeline runs in another."""
        return self._given("CI_MERGE_REQUEST_PROJECT_ID") or self._required("CI_PROJECT_ID")

    @property
    def upstream_url(self) -> str:
        """In a fork's pipeline, this is the repository that holds the target branch. Otherwise it is empty."""
        is_fork = self._given("CI_MERGE_REQUEST_PROJECT_ID") not in ("", self._given("CI_PROJECT_ID"))
        url = self._given("CI_MERGE_REQUEST_PROJECT_URL")
        return f"{url}.git" if is_fork and url else ""

    @property
    def blob_url(self) -> str:
        project = self._given("CI_MERGE_REQUEST_PROJECT_URL") or self._given("CI_PROJECT_URL")
        return f"{project}/-/blob" if project else ""

    @property
    def is_past_review(self) -> bool:
        """Only a merge, or someone who is trusted to skip one, moves the default branch or a protected one."""
        if self._given("CI_MERGE_REQUEST_IID"):
            return False
        is_default = self._given("CI_COMMIT_BRANCH") == self._given("CI_DEFAULT_BRANCH")
        return is_default or self._given("CI_COMMIT_REF_PROTECTED") == "true"

    def event(self) -> Event:
        try:
            return self._merge_request() if self._given("CI_MERGE_REQUEST_IID") else self._branch()
        except ValueError as error:
            raise TheseusError(f"the variables of this pipeline lack a valid {error}") from error

    def _merge_request(self) -> Event:
        # For merged results and merge trains, CI_COMMIT_SHA is a test merge, and only then are the two tips given.
        head = self._given("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or self._required("CI_COMMIT_SHA")
        target_tip = self._given("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
        return Event(
            commit_id(head),
            commit_id(target_tip or self._required("CI_MERGE_REQUEST_DIFF_BASE_SHA")),
            int(self._given("CI_MERGE_REQUEST_IID")),
            declared_move(self._given("CI_MERGE_REQUEST_LABELS").split(",")),
            target_branch=self._given("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
            base_is_fork_point=not target_tip,
        )

    def _branch(self) -> Event:
        head, default = commit_id(self._required("CI_COMMIT_SHA")), self._required("CI_DEFAULT_BRANCH")
        branch = self._given("CI_COMMIT_BRANCH")
        if not branch:
            raise TheseusError("this pipeline names no change; run the job for a merge request or a branch")
        if self.is_past_review:
            before = tip(self._given("CI_COMMIT_BEFORE_SHA"))
            return Event(head, before, default_branch=default, to_default_branch=branch == default)
        # The last pipeline of a side branch gates its merge, so it answers for the whole branch and not for one push.
        own = f"{self._given('CI_PROJECT_PATH')}!"
        requests = [one for one in self._given("CI_OPEN_MERGE_REQUESTS").split(",") if one.startswith(own)]
        return Event(head, "", int(requests[0].removeprefix(own)) if requests else None, default_branch=default)
