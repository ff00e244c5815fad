"""Small sources that many tests share."""

import re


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
