"""`make demo`: real commits in a scratch repository, stopped by the real hook."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

CART = """\
def cart_total(items, vat):
    total = 0
    for item in items:
        net = item.price * item.quantity - item.discount
        if item.taxable and not item.exempt:
            net += net * vat
        total += net
    return round(total, 2)
"""
INVOICE = re.sub(r"\bitem", "line", CART).replace("cart_total", "invoice_sum").replace("total", "due")
WHY = "    # The bank rejects a second capture, so the order id is the key (PAY-481).\n"
PAY = f"def capture(bank, order):\n{WHY}    return bank.capture(order.amount, key=order.id)\n"
CONFIG = ".theseus/config.yaml"


def run(*command, quiet=False):
    if not quiet:
        print(f"$ {shlex.join(command)}", flush=True)
    return subprocess.run(command, stdout=subprocess.DEVNULL if quiet else None, check=False).returncode == 0


def stage(files):
    for path, text in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")
    run("git", "add", "--all", quiet=True)


def attempt(title, files, should_pass):
    print(f"\n== {title}", flush=True)
    stage(files)
    if run("git", "commit", "--quiet", "--message", title) != should_pass:
        sys.exit("The hook did not do what this demo expects.")


def story():
    run("git", "init", "--quiet", "--initial-branch=main", quiet=True)
    stage({"shop/cart.py": CART, "billing/pay.py": PAY, "billing/rates.py": "VAT = 0.2\n"})
    print("== Set up")
    run("theseus", "init", "--local", "--no-workflow")
    run("git", "commit", "--quiet", "--message", "Start", quiet=True)
    run("pre-commit", "install")
    attempt("An ordinary change goes through", {"billing/rates.py": "VAT = 0.21\n"}, should_pass=True)
    attempt("A function is written again", {"billing/invoice.py": INVOICE}, should_pass=False)
    run("git", "reset", "--quiet", "--hard", quiet=True)
    redrawn = Path(CONFIG).read_text(encoding="utf-8").replace('"/billing/"', '"/billing/", "/shop/cart.py"')
    attempt("The map is redrawn around a file", {CONFIG: redrawn}, should_pass=False)
    run("git", "reset", "--quiet", "--hard", quiet=True)
    attempt("A tidy-up loses a reason", {"billing/pay.py": "TRIES = 1\n\n\n" + PAY.replace(WHY, "")}, should_pass=False)
    run("theseus", "restore")
    attempt("With the reason back, it goes through", {}, should_pass=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        for variable in [name for name in os.environ if name.startswith("GIT_")]:
            del os.environ[variable]
        for role in ("AUTHOR", "COMMITTER"):
            os.environ |= {f"GIT_{role}_NAME": "demo", f"GIT_{role}_EMAIL": "demo@example.invalid"}
        os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "PRE_COMMIT_HOME": os.path.join(folder, ".git", "runner")}
        start = os.getcwd()
        os.chdir(folder)
        try:
            story()
        finally:
            os.chdir(start)


if __name__ == "__main__":
    main()
