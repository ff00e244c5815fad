"""A stateful stand-in for one pull request, on loopback. It refuses what GitHub is known to refuse."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

BOT = "github-actions[bot]"
REPOSITORY, NUMBER = "harbour/ships", 12
LOGINS = {"job-token": BOT, "app-token": "shipwright[bot]"}
COMMENTS = f"/repos/{REPOSITORY}/issues/{NUMBER}/comments"
COMMENT = f"/repos/{REPOSITORY}/issues/comments/"
REVIEWS = f"/repos/{REPOSITORY}/pulls/{NUMBER}/reviews"
INLINE = f"/repos/{REPOSITORY}/pulls/{NUMBER}/comments"
PULL = f"/repos/{REPOSITORY}/pulls/{NUMBER}"
INLINE_COMMENT = f"/repos/{REPOSITORY}/pulls/comments/"
COLLABORATORS = f"/repos/{REPOSITORY}/collaborators/"
COMMITS = f"/repos/{REPOSITORY}/commits/"
RUNS = f"/repos/{REPOSITORY}/actions/runs"
GRAPHQL = "/graphql"


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    body: bytes
    authorizations: list


class Fault(NamedTuple):
    """Answers the next request that matches. A status of None hangs up."""

    method: str
    path: str
    status: int | None
    message: str = "Server Error"
    headers: tuple = ()
    takes_effect: bool = False
    body: list | None = None  # in place of the message


class StandIn(ThreadingHTTPServer):
    def __init__(self, enterprise=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.api_url = self.url + "/api/v3" * enterprise
        self.graphql_url = self.url + "/api" * enterprise + GRAPHQL
        self.comments, self.inline, self.requests, self.faults = [], [], [], []
        self.read_only = False
        self.pull = {}  # as it stands now
        self.reviews, self.permissions, self.runs = [], {}, []
        self.people = {}  # commit -> the logins of its author and its committer
        self.shown_lines = lambda path: []  # one range for each hunk of the diff
        self._ids = count(100)

    def add_comment(self, body, login=BOT):
        identity = next(self._ids)
        user = login and {"login": login}
        self.comments.append({"id": identity, "url": f"{self.api_url}{COMMENT}{identity}", "user": user, "body": body})
        return self.comments[-1]

    def add_review(self, login, commit, state="APPROVED", minute=None):
        submitted_at = f"2026-01-01T10:{len(self.reviews) if minute is None else minute:02}:00Z"
        review = {"user": login and {"login": login}, "commit_id": commit, "state": state, "submitted_at": submitted_at}
        self.reviews.append(review | {"id": next(self._ids)})

    def add_run(self, identity, event, conclusion, head, workflow=1):
        run = {"id": identity, "event": event, "conclusion": conclusion, "head_sha": head, "workflow_id": workflow}
        self.runs.append(run | {"rerun_url": f"{self.api_url}{RUNS}/{identity}/rerun"})

    def bodies(self, login=BOT):
        return [comment["body"] for comment in self.comments if comment["user"] == {"login": login}]

    def writes(self):
        return [(r.method, r.path) for r in self.requests if r.method != "GET" and r.path != GRAPHQL]

    def answer(self, request):
        """The status, the JSON and the headers of the reply."""
        self.requests.append(request)
        fault = next((f for f in self.faults if f.method == request.method and request.path.startswith(f.path)), None)
        if fault is None:
            return self._route(request)
        self.faults.remove(fault)
        if fault.takes_effect:
            self._route(request)
        return fault.status, {"message": fault.message} if fault.body is None else fault.body, fault.headers

    def _route(self, request):
        login = LOGINS.get("".join(request.authorizations).removeprefix("token "))
        if login is None:
            return _refusal(403, "Bad credentials")
        if request.path == GRAPHQL:
            return 200, {"data": self._query(json.loads(request.body)["query"], login)}, ()
        if request.method == "GET":
            return self._read(request)
        if self.read_only:
            return _refusal(403, "Resource not accessible by integration")
        sent = json.loads(request.body or "{}")
        if len(sent.get("body", "")) > 65_536:
            return _refusal(422, "Body is too long")
        if (request.method, request.path) == ("POST", COMMENTS):
            return 201, self.add_comment(sent["body"], login), ()
        if (request.method, request.path) == ("POST", REVIEWS):
            return self._review(sent, login)
        if request.method == "POST" and request.path.startswith(RUNS):
            return 201, {}, ()
        return self._alter_comment(request, sent)

    def _query(self, query, login):
        if "viewer" in query:
            return {"viewer": {"login": login}}
        assert "writersOnly: true" in query
        nodes = [{"author": {"login": name}} for name, level in self.permissions.items() if level != "read"]
        return {"repository": {"pullRequest": {"latestOpinionatedReviews": {"nodes": nodes}}}}

    def _read(self, request):
        lists = {COMMENTS: self.comments, INLINE: self.inline, REVIEWS: self.reviews}
        if request.path in lists:
            return self._page(lists[request.path], request)
        if request.path == PULL:
            return 200, self.pull, ()
        if request.path.startswith(COMMITS):
            author, committer = self.people.get(request.path.removeprefix(COMMITS), (None, None))
            return 200, {"author": author and {"login": author}, "committer": committer and {"login": committer}}, ()
        if request.path == RUNS:
            runs = [run for run in self.runs if run["head_sha"] == request.query["head_sha"]]
            return 200, {"total_count": len(runs), "workflow_runs": runs}, ()
        level = self.permissions.get(request.path.removeprefix(COLLABORATORS).removesuffix("/permission"))
        return (200, {"permission": level}, ()) if level else _refusal(404, "Not Found")

    def _page(self, items, request):
        page, size = int(request.query.get("page", 1)), min(int(request.query.get("per_page", 30)), 100)
        link = f'<{self.api_url}{request.path}?per_page={size}&page={page + 1}>; rel="next"'
        return 200, items[(page - 1) * size :][:size], [("Link", link)] * (len(items) > page * size)

    def _alter_comment(self, request, sent):
        among = self.inline if request.path.startswith(INLINE_COMMENT) else self.comments
        comment = next((one for one in among if one["url"] == self.api_url + request.path), None)
        if comment is None or request.method not in ("PATCH", "DELETE"):
            return _refusal(404, "Not Found")
        if request.method == "DELETE":
            among.remove(comment)
            return 204, None, ()
        comment["body"] = sent["body"]
        return 200, comment, ()

    def _review(self, sent, login):
        if sent.get("event") != "COMMENT" or not sent.get("body") or not sent.get("commit_id"):
            return _refusal(422, "Validation Failed")
        for draft in sent["comments"]:
            ends = {draft["line"], draft.get("start_line", draft["line"])}
            if not any(ends <= set(hunk) for hunk in self.shown_lines(draft["path"])):
                return _refusal(422, "Line could not be resolved")
        for draft in sent["comments"]:
            identity = next(self._ids)
            address = f"{self.api_url}{INLINE_COMMENT}{identity}"
            self.inline.append({**draft, "id": identity, "url": address, "user": {"login": login}})
        return 200, {"id": next(self._ids)}, ()


def _refusal(status, message):
    return status, {"message": message}, ()


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        hub, url = self.server, urlsplit(self.path)
        whole = hub.url + url.path
        path = GRAPHQL if whole == hub.graphql_url else re.sub(f"^{re.escape(hub.api_url)}", "", whole)
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        request = Request(
            self.command, path, dict(parse_qsl(url.query)), body, self.headers.get_all("Authorization", [])
        )
        status, data, headers = hub.answer(request)
        if status is not None:
            self.send_response(status)
            for header in (("Content-Type", "application/json"), *headers):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b"" if data is None else json.dumps(data).encode())

    do_GET = do_POST = do_PATCH = do_DELETE = _serve

    def log_message(self, *ignored):
        """The tests read `requests` instead."""


@contextmanager
def serving(enterprise=False):
    with StandIn(enterprise) as hub:
        threading.Thread(target=hub.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()
