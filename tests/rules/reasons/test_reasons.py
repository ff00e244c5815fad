# ruff: noqa: RUF001
import os

import pytest

from scratch import CONFIG, clean_environment
from sources import BARE_LABEL, LABEL, WHY, renamed
from theseus_guard import gate
from theseus_guard.repo.workspace import Workspace

DROPPED, WARNED, ASKED = ["block reason-dropped"], ["warn reason-dropped"], ["ask reason-dropped"]
REWRITTEN, UNREADABLE = ["ask reason-rewritten"], ["warn unreadable"]
CAUSE = "The printer ignores a job that is sent while it wakes, so wait for the handshake."
NEW_CAUSE = "The spooler rejects labels until its roll is measured, so give that time."
BROKEN = "\n\ndef tear(roll):\n    return roll.cut(1 2)\n"
ONE = {"a.py": LABEL}
WAIT = "    printer.wait_until_ready(seconds=5)\n"
SWALLOW = """\
def close(door):
    try:
        door.lock()
    except Jammed:
        # Ignored, because the night guard checks it.
        pass
"""
SYNC = """\
class Sync:
    def __init__(self, settings):
        self.settings = settings
        # Bounded, because a failing file would else be kept for ever.
        self.failures = Recent(limit=100)
        self.queue = Queue()
"""
WATCH = (
    "class Watch:\n    def __init__(self, settings):\n        self.settings = settings\n        self.paths = set()\n"
)
PURGE = """\
class Purge:
    def __init__(self, settings):
        self.settings = settings
        for folder in settings.trash():
            if folder.age > settings.keep_days and not folder.pinned:
                folder.remove(recursive=True)
"""
CONSTANT = "# Must not exceed the width of the label.\nCOLUMNS = 32\n"
TABLE = 'WIDTHS = {\n    "spine": 12,\n    # Wider, because the barcode needs a quiet zone.\n    "cover": 48,\n}\n'
DOCUMENTED = BARE_LABEL.replace("    job =", '    """Print one label, as LIB-88 asks."""\n    job =')
LONG = (
    "    # The printer ignores a job that is sent while it wakes, because its buffer is cleared at the end of the\n"
    "    # warm-up. Polling the status port was tried and found to report ready too early on the older firmware,\n"
    "    # which about half of the branches still run, so the only safe course is to wait for the full handshake.\n"
)
TWICE = "Print one label.\n\n    It waits, because a cold printer drops jobs.\n    "
HEADER = "// Prints labels for the desk, because the old service is gone.\n\n"
IMPORTS = "import a from 'a';\nimport b from 'b';\n"
HUSHED = BARE_LABEL.replace("=5)", "=5)  # type: ignore  # because the stubs lack it")
JSX_WHY = "      {/* Always there, because a remount flashes. */}\n"
JSX = (
    "function Pane() {\n  return (\n    <div>\n      <Head />\n"
    + JSX_WHY
    + "      <Chat id={1} />\n      <Foot />\n    </div>\n  );\n}\n"
)


def saying(text):
    return {"a.py": LABEL.replace(WHY, "".join(f"    # {line}\n" for line in text.split("\n")))}


def documented(text, source=BARE_LABEL):
    return {"a.py": source.replace("    job =", f'    """{text}"""\n    job =')}


def without_comments(source):
    return "".join(line for line in source.splitlines(keepends=True) if not line.lstrip().startswith("#"))


CASES = {
    "deleted": (ONE, {"a.py": BARE_LABEL}, DROPPED),
    "deleted while the code is reformatted": (
        ONE,
        {"a.py": BARE_LABEL.replace("seconds=5", "\n        seconds=5,\n    ")},
        DROPPED,
    ),
    "deleted while other code changes": (
        ONE,
        {"a.py": BARE_LABEL.replace("send(job)", "send(job, copies=2)")},
        WARNED,
    ),
    "ticket stripped": (ONE, {"a.py": LABEL.replace(" (LIB-204)", "")}, DROPPED),
    "only the ticket left": (ONE, saying("LIB-204"), DROPPED),
    "replaced by a label": (
        saying("Wait first, because the printer ignores a job sent while it wakes."),
        saying("Wait for printer."),
        DROPPED,
    ),
    "the why cut from a block": (
        saying("Get the printer ready for the next label.\nFirst, because it drops early jobs."),
        saying("Get the printer ready for the next label."),
        DROPPED,
    ),
    "trailing": ({"a.py": BARE_LABEL.replace("=5)", "=5)  # LIB-204")}, {"a.py": BARE_LABEL}, DROPPED),
    "function moved": (ONE, {"a.py": "X = 1\n", "b.py": BARE_LABEL}, DROPPED),
    "function renamed": (ONE, {"a.py": renamed(BARE_LABEL, print_label="label")}, DROPPED),
    "class deleted beside a new one with a constructor": (
        {"a.py": SYNC + WATCH},
        {"a.py": WATCH + PURGE},
        [],
    ),
    "class renamed and its constructor rewritten": (
        {"a.py": SYNC},
        {"a.py": renamed(WATCH, Watch="Syncer")},
        REWRITTEN,
    ),
    "code extracted": (
        ONE,
        {"a.py": BARE_LABEL.replace(WAIT, "    wake(printer)\n") + "def wake(printer):\n" + WAIT},
        WARNED,
    ),
    "one of two copies stripped": ({"a.py": LABEL, "b.py": LABEL}, {"b.py": BARE_LABEL}, DROPPED),
    "two copies merged without it": (
        {"a.py": LABEL, "b.py": LABEL},
        {"a.py": None, "b.py": None, "c.py": BARE_LABEL},
        DROPPED,
    ),
    "trivial statement in place": ({"a.py": SWALLOW}, {"a.py": without_comments(SWALLOW)}, DROPPED),
    "constant": ({"a.py": CONSTANT}, {"a.py": without_comments(CONSTANT) + "ROWS = 4\n"}, DROPPED),
    "code added in its place": ({"a.py": CONSTANT}, {"a.py": "ROWS = 4\n" + without_comments(CONSTANT)}, DROPPED),
    "constant moved": ({"a.py": CONSTANT + "\nA = 1\n"}, {"a.py": "A = 1\n", "b.py": "COLUMNS = 32\n"}, DROPPED),
    "entry of a table": ({"a.py": TABLE}, {"a.py": without_comments(TABLE) + "ROWS = 4\n"}, DROPPED),
    "above a decorated function": (
        {"a.py": "# HACK: cached to hide a leak\n@cache\n" + BARE_LABEL},
        {"a.py": "@cache\n" + BARE_LABEL},
        DROPPED,
    ),
    "at the end of a block": (
        {"a.py": BARE_LABEL + "    # No retry here, because the queue retries.\n"},
        {"a.py": BARE_LABEL},
        DROPPED,
    ),
    "ticket stripped from a docstring": (
        {"a.py": DOCUMENTED},
        {"a.py": DOCUMENTED.replace(", as LIB-88 asks", "")},
        DROPPED,
    ),
    "valid syntax newer than the grammar": (
        {"a.py": "def f[T = int](): ...\n" + LABEL},
        {"a.py": "def f[T = int](): ...\n" + BARE_LABEL},
        DROPPED,
    ),
    "own ticket pattern": (
        saying("See case 77.") | {CONFIG: "reasons: {tickets: ['case \\d+']}\n"},
        {"a.py": BARE_LABEL},
        DROPPED,
    ),
    "default tickets replaced": (
        saying("See #481.") | {CONFIG: "reasons: {tickets: ['case \\d+']}\n"},
        {"a.py": BARE_LABEL},
        [],
    ),
    "code changed": (ONE, {"a.py": BARE_LABEL.replace("=5", "=9")}, REWRITTEN),
    "annotation changed": ({"a.py": CONSTANT.replace(" =", ": int =")}, {"a.py": "COLUMNS: Final = 32\n"}, DROPPED),
    "annotation added": ({"a.py": CONSTANT}, {"a.py": "COLUMNS: Final = 32\n"}, DROPPED),
    "the annotation that it explained changed": (
        {"a.py": "# Any, because the driver has no stubs.\nDRIVER: Any = load()\n"},
        {"a.py": "DRIVER: Driver = load()\n"},
        REWRITTEN,
    ),
    "the attribute that it explained deleted": (
        {"a.rs": "// Kept, because the plugin calls it.\n#[allow(dead_code)]\nfn cut() { roll(1); }\n"},
        {"a.rs": "fn cut() { roll(1); }\n"},
        REWRITTEN,
    ),
    "local renamed": (saying(CAUSE), {"a.py": renamed(BARE_LABEL, printer="device")}, DROPPED),
    "function and local renamed": (ONE, {"a.py": renamed(BARE_LABEL, printer="device", print_label="go")}, DROPPED),
    "another local used": (ONE, {"a.py": BARE_LABEL.replace("printer.wait", "book.wait")}, REWRITTEN),
    "statement repeated": (
        {"a.py": LABEL.replace(WAIT, WAIT * 2)},
        {"a.py": BARE_LABEL.replace(WAIT, WAIT * 2)},
        DROPPED,
    ),
    "replaced by narration": (saying(CAUSE), saying("Wait until the printer is ready, for five seconds."), ASKED),
    "narration with its ticket": (ONE, saying("Wait until the printer is ready, for 5 seconds (LIB-204)."), ASKED),
    "only its first line left": (
        saying("Wait for the handshake, so that\nno job is sent while the printer clears its buffer."),
        saying("Wait for the handshake, so that"),
        DROPPED,
    ),
    "deleted with the directive that it explained": (
        {"a.py": saying("The stubs lack this, so hush.")["a.py"].replace("=5)", "=5)  # type: ignore")},
        {"a.py": BARE_LABEL},
        REWRITTEN,
    ),
    "ticket deleted with the directive that it explained": (
        {"a.py": saying("The stubs lack this, see #481.")["a.py"].replace("=5)", "=5)  # type: ignore")},
        {"a.py": BARE_LABEL},
        REWRITTEN,
    ),
    "deleted with what it names": (
        {"a.py": saying("Wait, so that OLD_FIRMWARE works.")["a.py"] + "OLD_FIRMWARE = 1\n"},
        {"a.py": BARE_LABEL},
        ASKED,
    ),
    "deleted while what it names moves": (
        {"a.py": saying("Wait, so that OLD_FIRMWARE works.")["a.py"] + "OLD_FIRMWARE = 1\n"},
        {"a.py": BARE_LABEL, "b.py": "OLD_FIRMWARE = 1\n"},
        DROPPED,
    ),
    "it names something of another program": (saying("Wait, so that cupsFilter works."), {"a.py": BARE_LABEL}, DROPPED),
    "it names a local that is renamed": (
        saying("Wait, so that `job` is not lost."),
        {"a.py": renamed(BARE_LABEL, job="task")},
        DROPPED,
    ),
    "the docstring of its function gives it too": (
        documented(CAUSE, saying(f"So: {CAUSE}")["a.py"]),
        documented(CAUSE),
        ASKED,
    ),
    "code deleted while another part of its function changes": (
        {"a.py": LABEL.replace("    job =", "    log(1)\n    job =")},
        {"a.py": BARE_LABEL.replace(WAIT, "").replace("    job =", "    log(2)\n    job =")},
        [],
    ),
    "said in the docstring of a helper": (
        saying(CAUSE),
        {
            "a.py": BARE_LABEL.replace(WAIT, "    wake(printer)\n")
            + 'def wake(printer):\n    """A printer ignores any job sent before its handshake."""\n'
            + WAIT
        },
        [],
    ),
    "own pattern that starts with a hash": (
        {"a.py": LABEL.replace(WHY, "    #T77\n"), CONFIG: "reasons: {tickets: ['#[A-Z]\\d+']}\n"},
        {"a.py": BARE_LABEL},
        DROPPED,
    ),
    "purpose in a doc comment": (
        {"a.rs": "/// Allows a label to be cut.\nfn cut() { roll(1); }\n"},
        {"a.rs": "fn cut() { roll(1); }\n"},
        [],
    ),
    "JSX sibling changed": (
        {"a.tsx": JSX},
        {"a.tsx": JSX.replace(JSX_WHY, "").replace("<Foot />", "<End />")},
        WARNED,
    ),
    "JSX element changed": ({"a.tsx": JSX}, {"a.tsx": JSX.replace(JSX_WHY, "").replace("{1}", "{2}")}, REWRITTEN),
    "half of the code left": (
        {"a.py": LABEL.replace(WAIT, WAIT + "    printer.feed()\n")},
        {"a.py": BARE_LABEL},
        REWRITTEN,
    ),
    "code deleted with it": (ONE, {"a.py": BARE_LABEL.replace(WAIT, "")}, []),
    "field deleted beside a new one": (
        {"a.py": "class Job:\n    # Kept because of LIB-204.\n    host: str | None\n\n    size: int\n"},
        {"a.py": "class Job:\n    queue: str | None\n\n    size: int\n"},
        [],
    ),
    "listener deleted beside a new one": (
        {"a.py": "# Quiet, because of LIB-204.\nbus.listen('error', hush)\n"},
        {"a.py": "bus.listen('ready', start)\n"},
        [],
    ),
    "function deleted": ({"a.py": LABEL + "X = 1\n"}, {"a.py": "X = 2\n"}, []),
    "deleted beside an uncommented twin": (
        {"a.py": LABEL + renamed(BARE_LABEL, print_label="other")},
        {"a.py": renamed(BARE_LABEL, print_label="other")},
        [],
    ),
    "trivial statement elsewhere": ({"a.py": SWALLOW}, {"a.py": "class Jammed(Exception):\n    pass\n"}, []),
    "short import moved into a function": (
        {"a.py": "# Here, because mypy trips otherwise.\nimport toml\n"},
        {"a.py": "def load():\n    import toml\n"},
        REWRITTEN,
    ),
    "moved with its code": (ONE, {"a.py": "X = 1\n", "b.py": LABEL}, []),
    "reworded in another file": (
        {"a.py": CONSTANT},
        {"a.py": "COLUMNS = 32\n", "b.py": "# Text must not exceed the label's width.\nimport os\n"},
        [],
    ),
    "code rewritten, and its ticket explained in another file": (
        {"a.py": "def close(door):\n    # Stiff in winter, so turn the key twice: LIB-7.\n    door.lock()\n"},
        {
            "a.py": "def close(door):\n    bolt()\n",
            "b.py": "# Bolted, because of LIB-7 and an old cold hinge.\nX = 1\n",
        },
        [],
    ),
    "function moved and its code rewritten": (
        ONE,
        {"a.py": "X = 1\n", "b.py": BARE_LABEL.replace(WAIT, "    sleep(DELAY)\n")},
        REWRITTEN,
    ),
    "deleted with its code while a copy moves between two other files": (
        {"a.py": CONSTANT, "b.py": "COLUMNS = 32\n", "c.py": "A = 1\n"},
        {"a.py": "", "b.py": "", "c.py": "A = 1\nCOLUMNS = 32\n"},
        [],
    ),
    "moved within the function": (ONE, {"a.py": BARE_LABEL.replace("    job =", WHY + "    job =")}, []),
    "two copies merged with it": (
        {"a.py": LABEL, "b.py": LABEL},
        {"b.py": "def print_label(p, b):\n    return a.print_label(p, b)\n"},
        [],
    ),
    "replaced by a call to an unchanged function that has it": (
        {"a.py": LABEL, "b.py": "def wake(printer):\n" + WHY + WAIT},
        {"a.py": BARE_LABEL.replace(WAIT, "    wake(printer)\n")},
        [],
    ),
    "reworded without its ticket": (ONE, saying(NEW_CAUSE), ASKED),
    "superseded as its function changes": (
        ONE,
        {"a.py": saying(NEW_CAUSE)["a.py"].replace("send(job)", "queue(job)")},
        ASKED,
    ),
    "deleted while a docstring on its subject is touched": (
        {"a.py": saying(CAUSE)["a.py"].replace("    job =", '    """Make a job, wait for the printer."""\n    job =')},
        {
            "a.py": BARE_LABEL.replace(
                "    job =", '    """Make one job, then wait for the printer to go."""\n    job ='
            )
        },
        DROPPED,
    ),
    "note on absent code replaced by that code": (
        {"a.py": "def cut(roll):\n    # No feed here (LIB-7).\n\n    return None\n"},
        {"a.py": "def cut(roll):\n    roll.feed()\n\n    return None\n"},
        WARNED,
    ),
    "rewrapped": (ONE, {"a.py": LABEL.replace("wakes, ", "wakes,\n    # ")}, []),
    "rewrapped so that a line looks like code": (
        saying("See the link\n<a href='https://example.invalid/issues/42'>here</a>."),
        saying("See the link <a\nhref='https://example.invalid/issues/42'>here</a>."),
        [],
    ),
    "ticket respelled": (
        saying("The printer drops early jobs (#481)."),
        saying("The printer drops early jobs: https://example.invalid/issues/481"),
        [],
    ),
    "made trailing": (ONE, {"a.py": BARE_LABEL.replace("=5)\n", "=5)  " + WHY.lstrip())}, []),
    "made a docstring": (ONE, {"a.py": BARE_LABEL.replace("    job =", f'    """{WHY[6:-1]}"""\n    job =')}, []),
    "reworded": (ONE, saying("LIB-204: jobs that arrive during warm-up get lost."), []),
    "reworded in a rewrite": (
        ONE,
        {
            "a.py": "def print_label(printer, book):\n    # Waking printers lose jobs, hence the flag (LIB-204).\n"
            "    return printer.run(book, wait=True)\n"
        },
        [],
    ),
    "long comment cut to one sentence": (
        {"a.py": LABEL.replace(WHY, LONG)},
        saying("A waking printer clears its buffer; wait for the handshake."),
        [],
    ),
    "ticket moved from docstring to comment": (
        {"a.py": DOCUMENTED},
        {"a.py": BARE_LABEL.replace(WAIT, "    # See LIB-88.\n" + WAIT)},
        [],
    ),
    "finished to-do inside a reason": (
        saying("Wait, because it wakes slowly.\nTODO(#77): measure how long"),
        saying("Wait, because it wakes slowly."),
        [],
    ),
    "to-do finished under a short reason": (
        saying("Slow waker (LIB-204).\nTODO: time the wait on each model"),
        saying("Slow waker (LIB-204)."),
        [],
    ),
    "label above a reason deleted": (
        saying("Get ready for the label.\nWait, because slow."),
        saying("Wait, because slow."),
        [],
    ),
    "directive after a reason deleted": (
        saying("HACK: slow  # pylint: disable=no-member,unused-argument"),
        saying("HACK: slow"),
        [],
    ),
    "ticket moved to another project": (ONE, {"a.py": LABEL.replace("LIB-", "OPS-")}, ASKED),
    "ticket cited by an unrelated new comment": (
        ONE,
        {"a.py": BARE_LABEL + "def cut(roll):\n    # Half cuts jam (LIB-204).\n    roll.cut()\n"},
        DROPPED,
    ),
    "copies with two wordings merged": (
        ONE | {"b.py": saying("Wait, because it is slow.")["a.py"]},
        {"a.py": "", "b.py": "", "c.py": LABEL},
        [],
    ),
    "common idiom in unrelated code": (
        {"a.py": "def lend():\n    # Now, because the desk reads it.\n    db.session.commit()\n"},
        {"a.py": None, "b.py": "def enrol(member):\n    db.session.add(member)\n    db.session.commit()\n"},
        [],
    ),
    "entry of a table changed": ({"a.py": TABLE}, {"a.py": without_comments(TABLE).replace("48", "50")}, REWRITTEN),
    "error in another function": (ONE, {"a.py": BARE_LABEL + BROKEN}, DROPPED + UNREADABLE),
    "error in another function mended": ({"a.py": LABEL + BROKEN}, {"a.py": BARE_LABEL}, DROPPED),
    "error in its own function": (ONE, {"a.py": BARE_LABEL.replace("send(job)", "send(1 2)")}, UNREADABLE),
    "error in its own function mended": ({"a.py": LABEL.replace("send(job)", "send(1 2)")}, {"a.py": BARE_LABEL}, []),
    "hidden by an unclosed string": (ONE, {"a.py": 'X = """\n' + LABEL}, UNREADABLE),
    "moved into a broken function": (
        ONE,
        {"a.py": BARE_LABEL + BROKEN.replace("    ret", WHY + "    ret")},
        UNREADABLE,
    ),
    "entry of a table that changed too": (
        {"a.py": TABLE},
        {"a.py": without_comments(TABLE).replace("12", "14")},
        WARNED,
    ),
    "ticket corrected": (ONE, {"a.py": LABEL.replace("LIB-204", "LIB-240")}, ASKED),
    "translated": (saying(CAUSE), saying("打印机唤醒时会忽略任务，所以先等待握手"), []),
    "translated into a language without cues": (
        saying(CAUSE),
        saying("Argraffydd oer yn colli swyddi, felly aros am ysgwyd llaw"),
        [],
    ),
    "Chinese rewrapped": (saying("打印机很慢，所以先等待握手"), saying("打印机很慢，所以先等\n待握手"), []),
    "purpose cut from Chinese": (saying("等待打印机（避免唤醒时丢失任务）"), saying("等待打印机"), DROPPED),
    "deleted while the comment above is cut short": (
        {"a.py": saying("Cold spoolers on upper floors hum loudly. Then go.")["a.py"].replace("=5)", "=5)  # LIB-204")},
        saying("Cold spoolers on upper floors hum loudly."),
        DROPPED,
    ),
    "cut from a docstring while a comment is cut short": (
        documented(TWICE, saying("Spoolers hum loudly. Then go.")["a.py"]),
        documented("Print one label.", saying("Spoolers hum loudly.")["a.py"]),
        DROPPED,
    ),
    "one of two reasons cut": (saying(f"{CAUSE}\n{NEW_CAUSE}"), saying(CAUSE), ASKED),
    "moved into a page": (saying(CAUSE), {"a.py": BARE_LABEL, "notes.md": f"# Printers\n\n{CAUSE}\n"}, ASKED),
    "deleted beside another page": (saying(CAUSE), {"a.py": BARE_LABEL, "notes.md": f"{NEW_CAUSE}\n"}, DROPPED),
    "header rewritten as its imports move": (
        {"a.js": HEADER + IMPORTS},
        {"a.js": "// Label printing: queue, spooler and roll.\n\nimport c from 'c';\n" + IMPORTS},
        [],
    ),
    "header deleted": ({"a.js": HEADER + IMPORTS}, {"a.js": IMPORTS}, DROPPED),
    "header deleted as its file changes": ({"a.js": HEADER + IMPORTS}, {"a.js": IMPORTS + "\nb(a);\n"}, WARNED),
    "cut from after a directive": (
        {"a.py": HUSHED},
        {"a.py": HUSHED.replace("  # because the stubs lack it", "")},
        DROPPED,
    ),
    "deleted with the directive on its line": ({"a.py": HUSHED}, {"a.py": BARE_LABEL}, []),
    "cause cut from a docstring": (documented(TWICE), documented("Print one label."), DROPPED),
    "docstring with a cause deleted": (documented(TWICE), {"a.py": BARE_LABEL}, DROPPED),
    "cause cut from a docstring as the code changes": (
        documented(TWICE),
        documented("Print one label.", BARE_LABEL.replace(WAIT, "")),
        REWRITTEN,
    ),
    "cause cut from a docstring that gains a word": (documented(TWICE), documented("Print one spine label."), []),
    "cause moved from a docstring to a comment": (
        documented(TWICE),
        documented("Print one label.", saying("It waits, because a cold printer drops jobs.")["a.py"]),
        [],
    ),
    "summary cut from a docstring": (documented(TWICE), documented(TWICE.partition("\n")[2]), []),
    "turned into replacement marks": (
        {"a.sh": "# NOTE: ждём, иначе принтер теряет задание\nwait_for printer 5\n".encode("cp1251")},
        {"a.sh": "# NOTE: \ufffd\ufffd\ufffd, \ufffd\ufffd \ufffd\ufffd\nwait_for printer 5\n"},
        DROPPED,
    ),
    "converted to UTF-8": (
        {"a.sh": "# NOTE: ждём, иначе принтер теряет задание\nwait_for printer 5\n".encode("cp1251")},
        {"a.sh": "# NOTE: ждём, иначе принтер теряет задание\nwait_for printer 5\n"},
        [],
    ),
    "file moved to the tests": (ONE, {"a.py": None, "tests/a.py": BARE_LABEL}, []),
}


@pytest.fixture
def judge(repo, monkeypatch):
    """Gives the questions too, which the common fixture leaves out."""
    monkeypatch.setattr(os, "environ", clean_environment())

    def judged(before, after, move=None):
        repo.commit(before)
        repo.stage(after)
        with Workspace(str(repo.path)) as workspace:
            return gate.judge(workspace.changes(), ["reasons"], move, questions=True)

    return judged


@pytest.mark.parametrize("name", CASES)
def test_verdict(verdict, name):
    before, after, expected = CASES[name]
    assert verdict(before, after) == expected


def test_finding_points_at_the_code_and_relates_the_old_place(judge):
    (found,) = judge(ONE, {"a.py": "X = 1\n", "b.py": "import os\n" + BARE_LABEL})
    assert (found.path, found.line, found.related[0][:2]) == ("b.py", 4, ("a.py", 3))
    assert WHY[6:-1] in found.message


def test_warning_points_at_the_rewritten_code(judge):
    checks = "".join(f"    book.check_{number}()\n" for number in range(9))
    before = LABEL.replace(WHY, checks + WHY)
    after = before.replace(WHY + WAIT, "    log(book)\n    printer.wait(forever=True)\n")
    (found,) = judge({"a.py": before}, {"a.py": after})
    assert after.splitlines()[found.line - 1] == "    printer.wait(forever=True)"


@pytest.mark.parametrize(("settings", "move"), [("rules: {reason-rewritten: block}\n", None), ("", "rebuild")])
def test_question_blocks_where_a_rewrite_does(judge, settings, move):
    (found,) = judge(saying(CAUSE) | {CONFIG: settings}, saying("Make the device ready, five seconds."), move)
    assert (found.level, found.rule) == ("block", "reason-dropped")
