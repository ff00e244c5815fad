"""The project holds itself to its own measures. `theseus check --all` in CI does the same for duplicates."""

from scratch import PROJECT
from theseus_guard.source.languages import language_of
from theseus_guard.source.syntax.facts import read_facts


def test_no_function_is_over_complexity_15():
    files = [file for folder in ("src", "hooks", "action") for file in (PROJECT / folder).rglob("*.py")]
    functions = [
        (file.name, one) for file in files for one in read_facts(language_of(file.name), file.read_bytes()).functions
    ]
    assert len(functions) > len(files) > 0
    assert [(name, one.name, one.complexity) for name, one in functions if one.complexity > 15] == []
