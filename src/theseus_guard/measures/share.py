"""The one way in which a share is rounded."""


def percent(part: int, whole: int) -> float | None:
    """One decimal, halves up; None when there is nothing to count."""
    return (2000 * part + whole) // (2 * whole) / 10 if whole else None
