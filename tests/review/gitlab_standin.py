"""A stateful stand-in for one GitLab merge request, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

PROJECT_ID, NUMBER, TOKEN = "31", "8", "project-token"
REQUEST = f"/projects/{PROJECT_ID}/merge_requests/{NUMBER}"
NOTES = f"{REQUEST}/notes"
# name -> access level; the position is the id
MEMBERS = {"guard": 30, "author": 40, "mate": 30, "reporter": 20, "stranger": None, "robot": 40}


def user(name):
    return {"id": list(MEMBERS).index(name) + 1, "username": name}


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/gitlab"  # an installation can live under a path
        self.notes, self.versions, self.approvers, self.writes = [], [], [], []
        self.bots = {"guard", "robot"}
        self.head = self.branch_tip = None
        self.faults = []  # method, path, status, and whether the request takes effect all the same
        self._ticks = count(1)

    def _stamp(self):
        tick = next(self._ticks)
        return {"id": tick, "created_at": f"2026-01-01T10:00:00.{tick:03}Z"}

    def add_note(self, body, name="guard", system=False):
        self.notes.append({"body": body.strip(), "author": user(name), "system": system, **self._stamp()})
        return self.notes[-1]

    def push(self, commit):
        self.head = self.branch_tip = commit
        self.versions.insert(0, {"head_commit_sha": commit, **self._stamp()})

    def approve(self, name):
        self.approvers.append(name)
        self.add_note("approved this merge request", name, system=True)

    def bodies(self):
        return [note["body"] for note in self.notes if note["author"] == user("guard") and not note["system"]]

    def answer(self, method, path, query, sent):
        fault = next((fault for fault in self.faults if fault[:2] == (method, path)), None)
        if fault:
            self.faults.remove(fault)
            if fault[3]:
                self._write(method, path, sent)
            return fault[2], {"message": "refused"}, {"Retry-After": "3600"}
        return self._read(path, query) if method == "GET" else (*self._write(method, path, sent), {})

    def _read(self, path, query):
        if path == NOTES:
            notes = self.notes if query.get("sort") == "asc" else self.notes[::-1]
            page, size = int(query.get("page", 1)), int(query.get("per_page", 20))
            link = f'<{self.url}/api/v4{path}?per_page={size}&sort={query.get("sort")}&page={page + 1}>; rel="next"'
            return 200, notes[(page - 1) * size :][:size], {"Link": link} if len(notes) > page * size else {}
        source = {"source_project_id": PROJECT_ID, "source_branch": "topic"}
        answers = {
            "/user": user("guard"),
            REQUEST: {"iid": NUMBER, "sha": self.head, "author": user("author"), **source},
            f"{REQUEST}/versions": self.versions,
            f"{REQUEST}/approvals": {"approved_by": [{"user": user(name)} for name in self.approvers]},
            f"/projects/{PROJECT_ID}/repository/branches/topic": {"name": "topic", "commit": {"id": self.branch_tip}},
        }
        for name, level in MEMBERS.items():
            answers[f"/users/{user(name)['id']}"] = user(name) | {"bot": name in self.bots, "name": f"A {name}"}
            if level:
                answers[f"/projects/{PROJECT_ID}/members/all/{user(name)['id']}"] = user(name) | {"access_level": level}
        return (200, answers[path], {}) if path in answers else (404, {"message": "404 Not found"}, {})

    def _write(self, method, path, sent):
        self.writes.append(method)
        if (method, path) == ("POST", NOTES):
            return 201, self.add_note(sent["body"])
        (note,) = (note for note in self.notes if path == f"{NOTES}/{note['id']}")
        if method == "DELETE":
            self.notes.remove(note)
            return 204, None
        note["body"] = sent["body"].strip()
        return 200, note


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        url, sent = urlsplit(self.path), json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        path, query = url.path.removeprefix("/gitlab/api/v4"), dict(parse_qsl(url.query))
        status, data, headers = 401, {"message": "401 Unauthorized"}, {}
        if self.headers["PRIVATE-TOKEN"] == TOKEN:
            status, data, headers = self.server.answer(self.command, path, query, sent)
        self.send_response(status)
        for header in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(b"" if data is None else json.dumps(data).encode())

    do_GET = do_POST = do_PUT = do_DELETE = _serve

    def log_message(self, *ignored):
        """The tests read `writes` instead."""


@contextmanager
def serving():
    with StandIn() as lab:
        threading.Thread(target=lab.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield lab
        finally:
            lab.shutdown()
