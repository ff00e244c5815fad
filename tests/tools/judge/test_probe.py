import os

import pytest

PYTEST = "python -m pytest -q --junitxml={junit}"
PAY = """\
def fee(amount):
    return amount // 10


def charge(amount):
    # Twice, because the gateway drops the first call.
    total = sum([amount, fee(amount)])
    return total
"""
PINS = """\
import pytest, pay
from helper import text

def test_comment(): assert "Twice" in text()
def test_local(): assert "total =" in text()
def test_place(): assert pay.charge.__module__ == "pay"
def test_no_eval(): assert "eval(" not in text()

def test_skips():
    if "def charge" not in text():
        pytest.skip()

if "Twice" in text():
    def test_vanishes(): pass
"""
BEHAVIOUR = """\
import traceback, pay

def test_patched(monkeypatch):
    monkeypatch.setattr(pay, "fee", lambda amount: 1)
    assert pay.charge(100) == 101

def test_already_broken():
    pay.charge(None)

def test_traceback():
    try:
        pay.charge(None)
    except TypeError:
        assert "TypeError" in traceback.format_exc()
"""


def test_pins_are_found_and_behaviour_tests_are_spared(repo):
    getsource = "import inspect, pay\ndef test_source(): assert inspect.getsource(pay.fee)\n"
    helper = "def text(): return open('pay.py').read()\n"
    tests = {"test_a_real.py": BEHAVIOUR, "test_pins.py": PINS, "test_source.py": getsource}
    repo.commit({"pay.py": PAY, "helper.py": helper, **tests})
    result = repo.json("probe", "pay.py", "--test", PYTEST)

    def found(fate):
        return {each["name"]: [test.split("::")[1] for test in each[fate]] for each in result["rewrites"] if each[fate]}

    assert found("failed") == {
        "comments": ["test_comment"],
        "locals": ["test_local"],
        "move": ["test_comment", "test_local", "test_place"],
    }
    assert found("vanished") == {"comments": ["test_vanishes"], "move": ["test_skips", "test_vanishes"]}
    assert found("skipped") == {"move": ["test_skips"]}
    assert result["readers"] == ["test_pins.py", "test_source.py"]
    assert result["vacuous"] == ["test_pins::test_no_eval"]
    assert result["already_failing"] == ["test_a_real::test_already_broken"]
    assert (result["flaky"], result["network"], result["warnings"]) == ([], [], [])
    assert repo.git("status", "--porcelain") == ""


def test_a_crash_is_not_zero_failures(repo):
    repo.commit(
        {"pay.py": PAY, "test_a.py": "import os\ndef test_a(): 'Twice' in open('pay.py').read() or os._exit(0)"}
    )
    text = repo.theseus("probe", "pay.py", "--test", PYTEST, "--rewrite", "comments").stdout
    assert "comments  error: the test command wrote no JUnit report" in text
    assert text.endswith("No verdict: 1 rewrite ended in an error.\n")


def test_a_flaky_test_is_no_pin_and_the_network_is_named(repo, tmp_path, listener):
    address = listener.getsockname()
    tests = (
        f"import os, socket\ndef test_once(): os.mkdir({str(tmp_path / 'once')!r})\n"
        f"def test_online(): socket.create_connection({address}).close()\n"
    )
    repo.commit({"pay.py": PAY, "test_a.py": tests})
    repo.write({"pay.py": ""})
    result = repo.json("probe", "pay.py", "--test", PYTEST, "--rewrite", "indent")
    assert result["rewrites"][0]["failed"] == []
    assert result["flaky"] == ["test_a::test_once"]
    assert result["network"] == [f"127.0.0.1:{address[1]}"]
    assert [warning.split(",")[0] for warning in result["warnings"]] == [
        "no test loaded pay.py",
        "uncommitted changes were not probed",
    ]


@pytest.mark.skipif(os.name == "nt", reason="the command is for a POSIX shell")
def test_a_package_from_a_subfolder_with_its_own_search_path(repo):
    files = {
        "app/src/shop/__init__.py": "from .rates import RATE\n",
        "app/src/shop/rates.py": "RATE = 2\n",
        "app/test_a.py": "import shop\ndef test_a(): assert shop.RATE == 2 and open(shop.__file__).read()\n",
    }
    repo.commit(files)
    repo.path /= "app"
    options = ["--test", f"PYTHONPATH=src {PYTEST}", "--rewrite", "move", "--rewrite", "locals"]
    text = repo.theseus("probe", "src/shop/__init__.py", *options).stdout
    assert "  move      same results\n  locals    nothing to rewrite\nRead the file as text:\n  app/test_a.py\n" in text


@pytest.mark.parametrize(
    ("file", "command", "message"),
    [
        ("pay.py", "pytest", "must write JUnit XML to {junit}"),
        ("gone.py", PYTEST, "gone.py is not a file in HEAD"),
        ("notes.md", PYTEST, "rewrites only Python, JavaScript and TypeScript"),
        ("pay.py", "python missing.py {junit}", "before any rewrite, the test command wrote no JUnit report"),
    ],
)
def test_bad_input(repo, file, command, message):
    repo.commit({"pay.py": PAY, "notes.md": ""})
    assert message in repo.theseus("probe", file, "--test", command, expect=2).stderr


def test_a_script_that_is_run_is_not_read(repo):
    test = "import subprocess, sys\ndef test_it(): subprocess.run([sys.executable, *{}])\n"
    commands = {"test_runs.py": ["tool.py"], "test_reads.py": ["-c", "open('tool.py').read()"]}
    repo.commit({"tool.py": "raise ValueError\n", **{name: test.format(words) for name, words in commands.items()}})
    result = repo.json("probe", "tool.py", "--test", PYTEST, "--rewrite", "move")
    assert (result["readers"], result["vacuous"]) == (["test_reads.py"], ["test_reads::test_it"])


FIXTURES = """\
import pathlib, pytest

@pytest.fixture(scope="session")
def text(): return pathlib.Path("pay.py").read_text()

@pytest.fixture(scope="session")
def words(request): return request.getfixturevalue("text").split()

@pytest.fixture(scope="module")
def subject(request): return pathlib.Path(request.module.SUBJECT).read_text()
"""


def test_each_user_of_a_shared_fixture_reads(repo):
    tests = {
        "test_a.py": "def test_it(text): assert 'fee' in text\n",
        "test_b.py": "def test_it(words): assert 'sum([amount,' in words\n",
        "test_c.py": "def test_it(words): assert 'eval' not in words\n",
        "test_d.py": "SUBJECT = 'pay.py'\ndef test_it(subject): assert 'fee' in subject\n",
        "test_e.py": "SUBJECT = 'conftest.py'\ndef test_it(subject): assert subject\n",
    }
    repo.commit({"pay.py": PAY, "conftest.py": FIXTURES, **tests})
    result = repo.json("probe", "pay.py", "--test", PYTEST, "--rewrite", "move")
    assert result["readers"] == ["test_a.py", "test_b.py", "test_c.py", "test_d.py"]
    assert result["vacuous"] == ["test_c::test_it"]
