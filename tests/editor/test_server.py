"""`theseus lsp`, driven over its standard streams as an editor would."""

import json
import subprocess
from pathlib import Path
from threading import Timer

import pytest
from pygls.uris import to_fs_path

from scratch import CONFIG
from sources import BARE_LABEL, FEE, FINE, LABEL

WHOLE_FILE = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}


class Client:
    def __init__(self, repo, process):
        self.repo, self._process = repo, process
        self.send("initialize", {"processId": None, "rootUri": repo.path.as_uri(), "capabilities": {}}, id="start")
        self.wait_for(id="start")

    def uri(self, path):
        return (self.repo.path / path).as_uri()

    def send(self, method, params, **more):
        self._write({"method": method, "params": params, **more})

    def _write(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def wait_for(self, **fields):
        while True:
            lines = iter(lambda: self._process.stdout.readline().strip(), b"")
            headers = dict(line.decode().split(": ") for line in lines)
            message = json.loads(self._process.stdout.read(int(headers["Content-Length"])))
            if fields.items() <= message.items():
                return message

    def answer(self, method, result):
        request = self.wait_for(method=method)
        self._write({"id": request["id"], "result": result})
        return request["params"]

    def open(self, path, text):
        document = {"uri": self.uri(path), "languageId": "python", "version": 1, "text": text}
        self.send("textDocument/didOpen", {"textDocument": document})

    def type(self, path, text):
        document = {"uri": self.uri(path), "version": 2}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def diagnostics(self):
        return self.wait_for(method="textDocument/publishDiagnostics")["params"]["diagnostics"]

    def run_action(self, path, title):
        asked = {"textDocument": {"uri": self.uri(path)}, "range": WHOLE_FILE, "context": {"diagnostics": []}}
        self.send("textDocument/codeAction", asked, id="actions")
        (action,) = [one for one in self.wait_for(id="actions")["result"] if one["title"].startswith(title)]
        self.send("workspace/executeCommand", action["command"], id="command")

    def text_after_edit(self, path, text):
        edits = self.answer("workspace/applyEdit", {"applied": True})["edit"]["changes"][self.uri(path)]
        lines = text.splitlines(keepends=True)
        for edit in reversed(edits):
            lines[edit["range"]["start"]["line"] : edit["range"]["end"]["line"]] = [edit["newText"]]
        return "".join(lines)


@pytest.fixture
def editor(repo):
    repo.commit({"fees.py": FEE, "bill.py": "X = 1\n", "label.py": LABEL, ".gitignore": "private.py\n"})
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["theseus", "lsp"], cwd=repo.path, env=repo.env, **streams) as process:
        watchdog = Timer(120, process.kill)
        watchdog.start()
        yield Client(repo, process)
        watchdog.cancel()
        process.kill()


def test_a_copy_in_unsaved_text_is_shown_fixed_and_cleared(editor):
    editor.open("private.py", FINE)
    editor.open("bill.py", FINE)
    (shown,) = editor.diagnostics()
    assert (shown["code"], shown["severity"], shown["range"]["start"]["line"]) == ("duplicate", 1, 0)
    assert [place["location"]["uri"] for place in shown["relatedInformation"]] == [editor.uri("fees.py")]
    editor.run_action("bill.py", "Fix")
    fixed = editor.text_after_edit("bill.py", FINE)
    assert fixed.split() == "from fees import late_fee fine = late_fee".split()
    editor.type("bill.py", fixed)
    assert editor.diagnostics() == []
    assert editor.repo.git("status", "--porcelain") == ""


def test_a_reason_is_restored(editor):
    editor.open("label.py", BARE_LABEL)
    assert [one["code"] for one in editor.diagnostics()] == ["reason-dropped"]
    editor.run_action("label.py", "Restore")
    assert editor.text_after_edit("label.py", BARE_LABEL) == LABEL


def test_an_acceptance_waits_for_its_reason(editor):
    editor.open("bill.py", FINE)
    editor.diagnostics()
    editor.run_action("bill.py", "Accept")
    prompt = Path(to_fs_path(editor.answer("window/showDocument", {"success": True})["uri"]))
    assert editor.repo.git("status", "--porcelain") == ""
    prompt.write_text("two tariffs" + prompt.read_text())
    assert editor.diagnostics() == []
    editor.repo.stage({"bill.py": FINE})
    assert [(one["level"], one["reason"]) for one in editor.repo.findings()] == [("accepted", "two tariffs")]


def test_broken_settings_are_told(editor):
    editor.open(CONFIG, "rules: {duplicate: none}\n")
    assert "'duplicate' must be one of" in editor.wait_for(method="window/showMessage")["params"]["message"]


def test_a_commit_clears_the_findings(editor):
    editor.repo.stage({"bill.py": FINE})
    editor.open("bill.py", FINE)
    assert len(editor.diagnostics()) == 1
    editor.repo.commit()
    # It may also judge in the middle of the commit.
    assert editor.diagnostics() == [] or editor.diagnostics() == []


def test_a_file_that_is_only_open_is_no_edit(editor):
    editor.repo.commit({"marked.py": "\ufeffX = 1\r\n"})
    editor.repo.theseus("lock", "marked.py")
    editor.repo.commit()
    editor.open("marked.py", "X = 1\n")
    editor.open("fees.py", FEE)
    editor.open("label.py", BARE_LABEL)
    assert [one["code"] for one in editor.diagnostics()] == ["reason-dropped"]
    (editor.repo.path / "fees.py").rename(editor.repo.path / "moved.py")
    editor.type("label.py", LABEL)
    assert editor.diagnostics() == []
    editor.type("label.py", BARE_LABEL)
    assert [one["code"] for one in editor.diagnostics()] == ["reason-dropped"]
