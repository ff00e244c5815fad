# Voided counts as finished, because the bank never reopens one (PAY-9).
FINISHED = ("paid", "shipped", "voided")
