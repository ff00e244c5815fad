"""Reads a shell command far enough to know the programs that it runs and the paths that it names.

It does not expand variables or look into scripts. What those do is seen on the disk afterwards.
"""

import os
import re
import shlex
from typing import NamedTuple

_OPERATORS = "();<>|&`\n"
SHELLS = ("sh", "bash", "zsh", "dash", "eval", "pwsh", "powershell", "cmd")
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}", "$", "time")
_READERS = (
    "[ [[ basename bat cat cd cmp cut diff dirname du echo egrep fd file for grep head jq less ls nl printf pushd pwd "
    "realpath rg sha256sum sleep sort stat tail test tr tree true uniq wc which get-childitem get-content select-string"
).split()
_GIT_READERS = "add blame branch cat-file check-ignore diff grep log ls-files ls-tree rev-parse show status".split()
_HERE_DOCUMENT = r"""(?ms)(?<!<)<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)\n(.*?)^[ \t]*\2[ \t\r]*$"""


class Command(NamedTuple):
    """One program with its arguments."""

    words: list[str]
    outputs: list[str]  # the files to which it is redirected
    folder: str  # where it runs
    in_background: bool

    @property
    def program(self) -> str:
        """Its name, which may follow assignments to variables."""
        return next((program_name(word) for word in self.words if "=" not in word), "")

    def path(self, word: str) -> str:
        return os.path.normpath(os.path.join(self.folder, os.path.expanduser(word)))


def program_name(word: str) -> str:
    return os.path.basename(word).lower().removesuffix(".exe")


def git_arguments(command: Command) -> list[str]:
    """The subcommand of `git` and what follows it. It is empty for a command that does not run git."""
    names = [program_name(word) for word in command.words]
    arguments = command.words[names.index("git") + 1 :] if "git" in names else []
    while arguments and arguments[0].startswith("-"):
        arguments = arguments[2:] if arguments[0] in ("-c", "-C", "--git-dir", "--work-tree") else arguments[1:]
    return arguments


def only_reads(command: Command) -> bool:
    """Whether the program is known to leave the files that it is given as they are."""
    if command.program == "git":
        return "".join(git_arguments(command)[:1]) in _GIT_READERS
    if command.program in ("sed", "awk", "yq"):
        return not any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in command.words)
    if command.program == "find":
        return not any(word.startswith(("-delete", "-exec")) for word in command.words)
    return not command.words or command.program in _READERS


def commands_in(script: str, folder: str) -> list[Command]:
    commands = []
    tokens: list[str] = []
    for token in [*_tokens(script), ";"]:
        if not _is_operator(token) or ">" in token or "<" in token:
            tokens.append(token)
            continue
        command = Command(*_words_and_outputs(tokens), folder, in_background=token.strip("\n()") == "&")
        tokens = []
        if command.words or command.outputs:
            commands += [command, *_commands_inside(command)]
        if command.program in ("cd", "pushd") and len(command.words) > 1:
            folder = command.path(command.words[-1])
    return commands


def _is_operator(token: str) -> bool:
    return bool(token) and not token.strip(_OPERATORS)


def _words_and_outputs(tokens: list[str]) -> tuple[list[str], list[str]]:
    """Takes the redirections, and any keywords before the program, out of one command."""
    words: list[str] = []
    outputs = []
    rest = iter(tokens)
    for token in rest:
        if _is_operator(token):
            target = next(rest, "")
            if token.endswith((">", ">|")) and target not in ("", "/dev/null"):
                outputs.append(target)
        elif words or token not in _KEYWORDS:
            words.append(token)
    return words, outputs


def _commands_inside(command: Command) -> list[Command]:
    """The commands that `sh -c` and its like are given as one word."""
    names = [program_name(word) for word in command.words]
    if only_reads(command) or not any(name in SHELLS for name in names):
        return []
    scripts = [word for word in command.words[1:] if " " in word]
    return commands_in("\n".join(scripts), command.folder) if scripts else []


def _tokens(script: str) -> list[str]:
    if "<<" in script:
        script = re.sub(_HERE_DOCUMENT, _without_text, script)
    lines = [line for line in script.replace("\\\n", "").split("\n") if not line.lstrip().startswith("#")]
    script = "\n".join(lines)
    try:
        return _split(script)
    except ValueError:  # an odd quote, as in a comment at the end of a line
        return _split(script.replace("'", "").replace('"', "").rstrip("\\"))


def _without_text(document: re.Match[str]) -> str:
    """A here-document is data, unless a shell reads it."""
    words_before = document.string[: document.start()].rpartition("\n")[2].split()
    is_script = any(word in SHELLS for word in words_before[-2:])
    return f"{document[3]}\n{document[4]}" if is_script else document[3]


def _split(script: str) -> list[str]:
    lexer = shlex.shlex(script, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    if os.name == "nt":
        lexer.escape = ""  # a backslash is part of a path
    return list(lexer)
