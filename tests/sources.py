"""Small sources that many tests share."""

import re

from theseus_guard.model import FunctionInFile
from theseus_guard.source.languages import LANGUAGES
from theseus_guard.source.syntax.facts import read_facts


def renamed(source, **names):
    return re.sub(r"\b(" + "|".join(names) + r")\b", lambda match: names[match[1]], source)


FEE = """\
def late_fee(loans, today):
    owed = 0
    for loan in loans:
        days = (today - loan.due).days
        if days > 3 and not loan.waived:
            owed += days * loan.book.daily_rate
    return min(owed, 25)
"""
FINE = renamed(FEE, late_fee="fine", loans="items", loan="item", owed="sum_due", days="late").replace(
    ").late", ").days"
)

FEE_IN_OTHER_WORDS = """\
def charge(items, now):
    late = [item for item in items if not item.waived]
    return sum((now - item.due).days * item.book.daily_rate for item in late)
"""
SHELVE = """\
def shelve(book, shelves):
    section = shelves.find(book.subject, create=True)
    while section.is_full():
        section = section.next_section()
    section.books.insert(section.position_of(book.author), book)
    return section.label
"""

WHY = "    # The printer ignores a job sent while it wakes, so wait for it first (LIB-204).\n"
LABEL = f"""\
def print_label(printer, book):
    job = printer.prepare(book.barcode)
{WHY}    printer.wait_until_ready(seconds=5)

    return printer.send(job)
"""
BARE_LABEL = LABEL.replace(WHY, "")

STEPS = """\
    queue = {}
    for hold in branch.holds(include_expired=False):
        slot = (hold.book.isbn.strip(), hold.member.branch.lower())
        first = queue.get(slot)
        if first is None or placed_on(hold.stamp) < placed_on(first.stamp):
            queue[slot] = hold
        elif first.paused_at and not hold.paused_at:
            journal.note("overtaken", slot, member=first.member)
            queue[slot] = hold.replace(notes=first.notes + hold.notes)
    waiting = sorted(queue.values(), key=lambda item: (item.stamp, -item.urgency))
    journal.flush(count=len(waiting), desk=branch.desk.name)
"""
SHELF_LIST = f"def shelf_list(branch, journal, page):\n    page.check()\n{STEPS}    return paged(waiting, page.size)\n"
_REMIND = """\
def remind(branch, journal, post):
    post.open_day()
    tray = post.tray(kind="letter")
{}    for letter in letters_for(waiting, post.language):
        tray.add(letter.folded())
        meter.charge(letter.weight)
    tray.seal()
    receipt = post.collect("evening")
    archive.keep(tray.code, receipt, clock.now())
    staff.tell(post.owner, subject="sent", link=post.tracking_url(days=4))
    return receipt
"""
REMIND = _REMIND.format("    waiting = branch.holds()\n")
REMIND_PASTED = _REMIND.format(STEPS)


def function_of(source, path="b.py", name=None):
    """The first function of some Python source, or the one of that name."""
    functions = read_facts(LANGUAGES["python"], source.encode()).functions
    function = next(one for one in functions if name in (None, one.name))
    return FunctionInFile(path, function, function.body, "python")
