import html
import json
import os
import re
import shutil
import subprocess

import pytest

from scratch import CONFIG, Repo, areas

HOSTILE = "<img src=x onerror=alert(1)></style><script>alert(2)</script>"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files --virtual-time-budget=5000"
)
# The page runs no script, so a page around it does the clicking.
DRIVER = """<!doctype html><pre></pre><iframe src="survey.html" width="1200" height="800"></iframe><script>
onload = async () => {
  const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
  const open = () => all(".crossing").filter((panel) => panel.checkVisibility()).map((panel) => panel.innerText);
  const before = open();
  page.querySelector(".knot a").click();
  await new Promise((done) => setTimeout(done, 200));
  document.querySelector("pre").textContent = JSON.stringify({
    before, after: open(), text: page.body.innerText, knots: all(".knot").length,
    foreign: all("script, img").length, loaded: frames[0].performance.getEntriesByType("resource").length,
    points: all("circle").map((point) => point.getBoundingClientRect().width > 0),
    background: frames[0].getComputedStyle(page.body).backgroundColor,
  });
};
</script>"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("survey") / "shop")
    copied = "def f(a):\n" + "".join(f"    if a.x{n}:\n        a.run(a.y{n}, a.z)\n" for n in range(4))
    strings = f'S = ["{HOSTILE[:28]}", "{HOSTILE[28:]}"]\n'
    repo.commit({"api/a.py": "import core.c\n" + strings, "core/c.py": copied, "jobs/j.py": ""})
    repo.commit({"core/d.py": "\nimport api.a\n", "jobs/j.py": strings + copied})
    repo.commit({CONFIG: areas(**{"api": "api/", "core": "core/", HOSTILE: "jobs/"})})
    return repo


def test_json_holds_every_measure(shop):
    survey = shop.json("survey")
    assert [(sample["duplicates"], sample["knots"]) for sample in survey["trend"]] == [(0, 0), (1, 1), (1, 1)]
    assert [knot["areas"] for knot in survey["knots"]["knots"]] == [["api", "core"]]
    assert survey["census"]["groups"] == shop.json("census")["groups"]
    assert survey["targets"] == shop.json("targets")["targets"][:3]
    assert [[one["path"] for one in group["members"]] for group in survey["duplicate_groups"]] == [
        ["core/c.py", "jobs/j.py"]
    ]
    assert survey["shape"]["most_complex"][0]["complexity"] == 5
    assert survey["cochange"]["pairs"][0]["changes"] == 2


def test_samples_keep_both_ends(shop):
    commits = shop.git("rev-list", "--reverse", "HEAD").split()
    assert [sample["commit"] for sample in shop.json("survey", "--samples", "2")["trend"]] == commits[::2]


def test_text(shop):
    text = shop.theseus("survey", "HEAD~2", "--format", "text").stdout
    assert re.findall(
        r"(?m)^(.+)\n=+$", text
    ) == "Next targets,Areas,Decisions,Duplicates,Complexity,Co-change,Trend".split(",")
    assert "1 link, 0 knots" in text


def test_page_is_the_same_in_a_file_and_on_a_pipe(shop, tmp_path):
    shop.theseus("survey", "--output", tmp_path / "site" / "index.html", PYTHONHASHSEED="1")
    page = shop.theseus("survey", PYTHONHASHSEED="2").stdout
    assert page == (tmp_path / "site" / "index.html").read_text()
    assert not re.search(r"<script|<img|<link|https?:|url\(", page)
    assert "cannot write the survey" in shop.theseus("survey", "--output", tmp_path, expect=2).stderr


def test_a_terminal_gets_a_file_instead_of_the_page(shop, on_a_terminal):
    assert on_a_terminal(shop, "stdout", "survey").strip() == "Wrote theseus-survey.html."
    assert shop.read("theseus-survey.html").startswith("<!doctype html>")


def test_empty_repository_and_unreadable_file(repo):
    assert "There are no commits yet." in repo.theseus("survey").stdout
    repo.commit({"a.py": b"\0"})
    assert "it is binary" in repo.theseus("survey").stdout


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
@pytest.mark.parametrize("dark", [False, True])
def test_in_a_browser(shop, tmp_path, dark):
    assert CHROMIUM, "CI must have Chromium on its PATH"
    shop.theseus("survey", "--output", tmp_path / "survey.html")
    (tmp_path / "driver.html").write_text(DRIVER)
    flags = [*FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    flags += [f"--blink-settings=preferredColorScheme={int(not dark)}"]
    flags += ["--no-sandbox"] * (os.name == "posix" and os.getuid() == 0)
    command = [CHROMIUM, *flags, "--dump-dom", (tmp_path / "driver.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", dom)[1]))
    (panel,) = seen["after"]
    assert (seen["before"], seen["knots"]) == ([], 2)
    assert re.findall(r"\S+:\d+", panel) == ["api/a.py:1", "core/d.py:2"]
    assert re.search(r"(?s)Next targets.*1\. Untie the knot.*theseus ticket tk-.*Areas and knots", seen["text"])
    assert "1 group, with 9 repeated lines" in seen["text"]
    assert HOSTILE in seen["text"]
    assert "no import link" in seen["text"]
    assert (seen["foreign"], seen["loaded"], seen["points"]) == (0, 0, [True] * 6)
    assert (int(re.search(r"\d+", seen["background"])[0]) < 128) == dark
