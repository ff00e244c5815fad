def can_hide(state):
    return state in ("paid", "shipped", "voided")
