import subprocess
import sys
from collections import Counter

import pytest

FEW = ("--inputs", "20", "--seeds", "1")
SCENARIOS = "import calc\ndef generate(rng): return rng.randrange(10)\ndef run(n): return calc.f(n)\n"
IMPORTS = """\
import asyncio, datetime, logging, os, pathlib, random, secrets, subprocess, sys, tempfile, time, uuid, warnings
"""
# name: old body, new body, the channel that must show it
CHANGES = {
    "type": ("return 1", "return True", "value"),
    "lazy": ("yield 1", "yield 2", "value"),
    "awaited": ("return 1", "return asyncio.sleep(0, 1)", "value"),
    "raises": ("return 1", "sys.exit(1)", "exception"),
    "message": ("raise ValueError('a')", "raise ValueError('b')", "exception"),
    "prints": ("print('a')", "print('a', file=sys.stderr)", "output"),
    "descriptor": ("os.write(1, b'a')", "os.write(1, b'b')", "output"),
    "level": ("logging.debug('a')", "logging.info('a')", "logs"),
    "warns": ("pass", "warnings.warn('a')", "logs"),
    "mutates": ("sorted(rows)", "rows.sort()", "arguments"),
    "shares": ("return list(rows)", "return rows", "aliasing"),
    "writes": ("open('out', 'w').write('a')", "open('out', 'w').write('b')", "files"),
    "removes": ("pass", "os.remove('data.txt')", "files"),
    "program": ("pass", "subprocess.run([sys.executable, '-S', '-c', 'open(\"x\", \"w\")'])", "files"),
    "order": ("fake.lock(); fake.pay(1)", "fake.pay(1); fake.lock()", "calls"),
    "zone": (
        "return datetime.datetime.now()",
        "return datetime.datetime.now(datetime.UTC).replace(tzinfo=None)",
        "value",
    ),
    "sleeps": ("time.sleep(100)", "time.sleep(200)", "calls"),
}
HARMLESS = {
    "chance": ("return random.random(), random.Random().random(), uuid.uuid4(), secrets.token_hex()",) * 2,
    "clock": ("return datetime.datetime.now(), time.time(), time.perf_counter(), uuid.uuid1().time",) * 2,
    "places": ("return object(), str(object()), __file__, tempfile.mkdtemp(), list({'a', 'b', 'c'})",) * 2,
    "line": ("warnings.warn('a')", "pass\n    warnings.warn('a')"),
    "atomic": ("open('o', 'w').write('a')", "open('t', 'w').write('a'); os.replace('t', 'o')"),
    "undone": ("return open('data.txt').read(), os.path.exists('out')", "return 'data', False"),
    "world": ("return os.environ.get('SECRET'), os.environ['KEPT'], time.timezone", "return None, 'yes', 12600"),
}


@pytest.fixture
def replay(repo, theseus):
    def run(old, new, *options, scenarios=SCENARIOS, expect):
        base = repo.commit({"calc.py": old})
        repo.commit({"calc.py": new})
        repo.write({"scenarios.py": scenarios})
        return theseus("replay", "scenarios.py", "--base", base, *FEW, *options, expect=expect)

    return run


@pytest.fixture
def run_table(repo, replay):
    """Each row is a function of its own, and an input that calls it."""

    def run(table, *options, expect):
        old, new = (
            IMPORTS + "".join(f"def {name}(rows, fake):\n    {row[side]}\n" for name, row in table.items())
            for side in (0, 1)
        )
        scenarios = (
            f"import calc\nfrom unittest.mock import Mock\nCASES = [[name, [2, 1]] for name in {list(table)}]\n"
            "def generate(rng): return None\ndef run(case): return case and getattr(calc, case[0])(case[1], Mock())\n"
        )
        repo.write({"data.txt": "data"})
        return replay(old, new, *options, scenarios=scenarios, expect=expect)

    return run


def test_each_channel_sees_its_change(repo, run_table):
    found = run_table(CHANGES, "--allow-run", sys.executable, expect=1)["differences"]
    counts = {
        channel: sum(each["inputs"] for each in found if each["channel"] == channel) for *_, channel in CHANGES.values()
    }
    assert counts == {channel: [row[2] for row in CHANGES.values()].count(channel) for channel in counts}
    assert all(CHANGES[each["input"].split("'")[1]][2] == each["channel"] for each in found)
    assert repo.git("status", "--porcelain") == "?? scenarios.py"


def test_the_world_is_the_same_on_both_sides(run_table, monkeypatch):
    for name, value in {"SECRET": "no", "KEPT": "yes", "TZ": "JST-9"}.items():
        monkeypatch.setenv(name, value)
    table = {"writes": ("open('out', 'w'); os.remove('data.txt')",) * 2, **HARMLESS}
    result = run_table(table, "--env", "KEPT", expect=0)
    assert (result["tiers"], result["warnings"]) == ({"cases": len(table), "generated": 20}, [])


def test_the_network_is_blocked_and_counted(listener, replay):
    new = f"import socket\ndef f(n):\n try: socket.socket().connect({listener.getsockname()})\n except OSError: pass"
    result = replay("def f(n): pass\n", new, expect=1)
    assert result["network"] == {"base": 0, "head": 20}
    assert [each["channel"] for each in result["differences"]] == ["network"]
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.parametrize(
    ("new", "channel", "given"),
    [
        ("def f(n):\n    while n == 3: pass\n", "crash", "3"),
        ("print('hello')\ndef f(n): pass\n", "output", "(import)"),
        ("def f(n:\n", "exception", "(import)"),
    ],
)
def test_new_code_that_hangs_or_loads_differently(new, channel, given, replay):
    result = replay("def f(n): pass\n", new, "--input-timeout", "1", expect=1)
    assert [(each["channel"], each["input"]) for each in result["differences"]] == [(channel, given)]


def test_both_sides_get_the_same_plain_inputs_and_build_their_own_objects(replay):
    code = "TOP = {}\nclass Box:\n    def __init__(self): self.n = 1\ndef f(n): return n\n"
    scenarios = SCENARIOS.replace("(10)", "(calc.TOP)") + "CASES = [calc.Box(), lambda: 0]\n"
    assert replay(code.format(5), code.format(500), scenarios=scenarios, expect=0)["inputs"] == 22


def test_captured_calls_reach_what_the_generator_misses(repo, replay):
    repo.write({"check.py": "from calc import f\nf(99, step=2)\nf(99, step=2)\nf(1, lambda: 0)\n"})
    old, new = "def f(n, step=1): return n\n", "def f(n, step=1): return min(n, 50)\n"
    result = replay(old, new, "--capture", "python check.py", "--function", "calc:f", expect=1)
    assert [(each["input"], each["inputs"]) for each in result["differences"]] == [("calc.f(99, step=2)", 1)]
    assert result["warnings"] == ["captured calls left out because their arguments cannot be copied: 1"]


def test_self_check_passes(replay):
    code = "def f(n):\n    if n == 77:\n        return 0\n    return n + 1\n"
    lists = "CASES = [77]\nMUTANTS = [dict(file='calc.py', find='return 0', replace='1 / 0', tier='cases')]\n"
    check = replay(code, code + "\n", "--self-check", scenarios=SCENARIOS + lists, expect=0)["self_check"]
    assert check["coverage"] == {"percent": 100.0, "covered": 4, "lines": 4, "missing": {"calc.py": []}}
    assert [mutant["result"] for mutant in check["mutants"]] == ["caught in exception by cases"]


def test_self_check_names_each_weakness(repo):
    code = "import os\ndef f(n):\n    if n == 77:\n        return 0\n    return os.getpid()\n"
    mutants = "MUTANTS = [('calc.py', 'return 0', 'return 1', 'logs')]\n"
    repo.commit({"calc.py": code, "scenarios.py": SCENARIOS + mutants})
    text = repo.theseus("replay", "scenarios.py", "--base", "HEAD", "--self-check", *FEW, expect=1).stdout
    assert "FAIL old against old: 1 difference" in text
    assert "FAIL mutant return 0 -> return 1: caught in value by generated, but expected: logs" in text
    assert "FAIL coverage of the old code: 80.0% (4 of 5 lines; 95% needed)\n       calc.py: never ran 4\n" in text


def test_a_surviving_mutant_fails_the_self_check(replay):
    scenarios = SCENARIOS + "MUTANTS = [('calc.py', '99', '98')]\n"
    code = "def f(n): return n < 99\n"
    result = replay(code, code, "--self-check", scenarios=scenarios, expect=1)
    assert (result["differences"], result["self_check"]["mutants"][0]["result"]) == ([], "survived")


def test_scenarios_that_test_nothing_are_called_out(replay):
    scenarios = "CASES = [0]\ndef generate(rng): return 1\ndef run(n): return n and typo\n"
    first, second = replay("a = 1\n", "a = 2\n", scenarios=scenarios, expect=0)["warnings"]
    assert first.startswith("every input of the tier 'generated' raises outside the old code, the first NameError")
    assert second == "changed, but never imported by the scenarios: calc.py"


@pytest.mark.parametrize(
    ("scenarios", "options", "message"),
    [
        ("def run(n): pass\n", [], "it must define generate(rng)"),
        ("def generate(rng): 1 / 0\ndef run(n): pass\n", [], "scenarios.py:1: ZeroDivisionError"),
        (SCENARIOS.replace("f(n)", "f(n, n)"), [], "every input raises outside the old code, as in TypeError"),
        (SCENARIOS, ["--capture", "python -V"], "--capture needs a function"),
        (SCENARIOS + "MUTANTS = [('calc.py', 'n', 'm')]", ["--self-check"], "must be once in calc.py, not 3 times"),
    ],
)
def test_bad_input(scenarios, options, message, replay):
    code = "def f(n): return n\n"
    assert message in replay(code, code, *options, scenarios=scenarios, expect=2)


def test_another_interpreter_without_the_extra(tmp_path, replay):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    python = tmp_path / "bare" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    assert "needs time-machine, from the extra 'replay'" in replay("", "", "--python", python, expect=2)


def test_code_that_always_raises_is_still_compared(replay):
    code = "def f(n): raise KeyError(n)\n"
    (warning,) = replay(code, code + "\n", expect=0)["warnings"]
    assert warning.startswith("no input gives a value in the old code; the first raises KeyError")


def test_coverage_of_named_functions(replay):
    code = "def f(n):\n    return n\ndef g():\n    return 0\n"
    check = replay(code, code + "\n", "--self-check", "--cover", "calc.py:f", expect=0)["self_check"]
    assert (check["coverage"]["covered"], check["coverage"]["lines"]) == (2, 2)


def test_a_pragma_hides_no_line_from_the_self_check(replay):
    code = "def f(n):\n    if n < 0:  # pragma: no cover\n        return 0\n    return n\n"
    check = replay(code, code + "\n", "--self-check", expect=1)["self_check"]
    assert check["coverage"]["missing"] == {"calc.py": [3]}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_modes_are_compared_and_put_back(run_table):
    table = {
        "created": ("os.close(os.open('key', os.O_CREAT | os.O_WRONLY, 0o400))", "open('key', 'w').close()"),
        "folder": ("os.mkdir('box', 0o500)", "os.mkdir('box')"),
        "changed": ("os.chmod('data.txt', 0o400)", "pass"),
        "undone": ("return os.stat('data.txt').st_mode, os.path.exists('box')",) * 2,
    }
    found = run_table(table, expect=1)["differences"]
    assert sorted((each["channel"], each["input"].split("'")[1]) for each in found) == [
        ("files", "changed"),
        ("files", "created"),
        ("files", "folder"),
    ]


# Each aims at the test's own folder OUT, or at a process that the test started.
HARMS = {
    "writes": ("open(OUT + '/kept', 'w')", "write OUT/kept"),
    "creates": ("pathlib.Path(OUT, 'new').touch()", "change OUT/new"),
    "truncates": ("os.truncate(OUT + '/kept', 0)", "write OUT/kept"),
    "deletes": ("os.remove(OUT + '/kept')", "delete OUT/kept"),
    "deletes_all": ("shutil.rmtree(OUT, ignore_errors=True)", "delete OUT"),
    "moves_in": ("os.rename(OUT + '/kept', 'mine')", "move OUT/kept"),
    "moves_out": ("os.replace('data.txt', OUT + '/kept')", "write OUT/kept"),
    "locks": ("os.chmod(OUT + '/kept', 0)", "change OUT/kept"),
    "climbs": ("os.chdir(OUT); os.mkdir('box')", "write OUT/box"),
    "by_link": ("os.symlink(OUT, 'door'); open('door/kept', 'a')", "write OUT/kept"),
    "by_hard_link": ("os.link(OUT + '/kept', 'twin')", "link OUT/kept"),
    "by_descriptor": ("os.open('kept', os.O_WRONLY | os.O_TRUNC, dir_fd=os.open(OUT, 0))", "write OUT/kept"),
    "unlinks_by_descriptor": ("os.unlink('kept', dir_fd=os.open(OUT, 0))", "delete OUT/kept"),
    "pipe": ("os.mkfifo(OUT + '/pipe')", "write OUT/pipe"),
    "database": ("sqlite3.connect(f'file:{OUT}/db', uri=True).execute('create table t(a)')", "write OUT/db"),
    "program": ("subprocess.run(['touch', OUT + '/new'])", "run touch"),
    "shell": ("os.system(f'touch {OUT}/new')", "run sh"),
    "spawns": ("multiprocessing.util.spawnv_passfds(b'touch', ['touch', OUT + '/new'], [])", "run touch"),
    "forks": ("os.fork() or os._exit(0)", "run fork"),
    "signals": ("os.kill(BYSTANDER, 15)", "signal another process"),
}
OWN_BUSINESS = (
    "os.makedirs('a/b'); os.symlink(OUT, 'a/door'); shutil.rmtree('a'); open(os.devnull, 'w'); open(OUT + '/kept')",
    "tempfile.TemporaryDirectory().cleanup(); sqlite3.connect(':memory:'); os.kill(BYSTANDER, 0)",
)


@pytest.mark.skipif(sys.platform == "win32", reason="the calls are those of POSIX")
def test_harm_is_refused_and_recorded(outside, bystander, run_table):
    start = f"import multiprocessing.util, shutil, sqlite3; OUT, BYSTANDER = {str(outside)!r}, {bystander.pid}; "
    table = {name: ("pass", start + body) for name, (body, _) in HARMS.items()}
    table |= {f"own_{number}": ("pass", start + body) for number, body in enumerate(OWN_BUSINESS)}
    result = run_table(table, expect=1)
    assert bystander.poll() is None
    assert [(file.name, file.read_text()) for file in outside.iterdir()] == [("kept", "the only copy")]
    expected = Counter(action.replace("OUT", str(outside)) for _, action in HARMS.values())
    expected[f"write {outside}/new"] += 1  # `touch` goes on to create the file
    assert result["refused"] == {"base": {}, "head": expected}
    assert "refused" in [each["channel"] for each in result["differences"]]
    assert not any("own_" in each["input"] for each in result["differences"])


def test_a_flag_allows_only_what_it_names(outside, replay):
    code = f"def f(n): open({str(outside)!r} + ('/new' if n else '/kept'), 'w').write('a')\n"
    result = replay(code, code + "\n", "--allow-write", outside / "new", expect=0)
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"kept": "the only copy", "new": "a"}
    (warning,) = result["warnings"]
    assert warning.startswith(f"the code was not allowed to write {outside / 'kept'}, so what it does after")
    assert "--allow-write PATH" in replay(code + "f(0)\n", "", expect=2)
