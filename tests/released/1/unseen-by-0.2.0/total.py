def total(rows, rate):
    amount = 0
    for row in rows:
        amount += capture(row.price, 2) * (1 + rate)
        if amount > limit(rows):
            amount = clamp(amount, rate)
    return amount
