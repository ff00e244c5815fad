import desk.label  # noqa: F401
