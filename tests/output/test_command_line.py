import pytest

from theseus_guard.output.plain import command_line

WORDS = [r"C:\Users\Ada L\theseus.exe", "accept", "--base", "HEAD^", "--config", "a/b.yaml"]


@pytest.mark.parametrize(("is_windows", "quote"), [(True, '"'), (False, "'")])
def test_command_is_quoted_for_the_shell_of_the_system(is_windows, quote):
    expected = r"`C:\Users\Ada L\theseus.exe` accept --base `HEAD^` --config a/b.yaml"
    assert command_line(WORDS, is_windows) == expected.replace("`", quote)
