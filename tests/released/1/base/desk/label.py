def print_label(printer, book):
    job = printer.prepare(book.barcode)
    # The printer ignores a job sent while it wakes, so wait for it first (LIB-204).
    printer.wait_until_ready(seconds=5)

    return printer.send(job)
