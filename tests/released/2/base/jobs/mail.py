def can_thank(state):
    return state in ("paid", "shipped", "voided", "lost")
