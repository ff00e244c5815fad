"""Drafts a scenario file from the functions of some modules. It reads them, and runs nothing.

Inputs are guessed from types, defaults, the literals that a function holds and the way it uses each parameter. A
function that deletes files or runs commands is left out.
"""
