def print_label(printer, book):
    job = printer.prepare(book.barcode)
    printer.wait_until_ready(seconds=5)

    return printer.send(job)
