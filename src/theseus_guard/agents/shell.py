"""Reads a shell command far enough to know the programs that it runs and the paths that it names.

It does not expand variables or look into scripts. What those do is seen on the disk afterwards.
"""

import os
import re
from itertools import pairwise
from typing import NamedTuple

SHELLS = ("sh", "bash", "zsh", "dash", "eval", "pwsh", "powershell", "cmd")
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}", "$")
_LAUNCHERS = "command env nohup npx pipx poetry python python3 run sudo time timeout uv uvx xargs".split()
_READERS = (
    "[ [[ actionlint basename bat cat cd cmp cut diff dirname du echo egrep fd file for grep head jq json.tool less ls "
    "nl popd printf pushd pwd realpath rg sha256sum sleep sort stat tail test tr tree true uniq wc which yamllint "
    "get-childitem get-content select-string"
).split()
_GIT_READERS = "add blame branch cat-file check-ignore diff grep log ls-files ls-tree rev-parse show status".split()
_HERE_DOCUMENT = r"""(?ms)(?<!<)<<-?[ \t]*\\?(['"]?)([\w-]+)\1([^\n]*)\n(.*?)^[ \t]*\2[ \t\r]*$"""

_ESCAPE = "(?!)" if os.name == "nt" else r"\\."  # on Windows a backslash is part of a path
_QUOTED = rf"""'[^']*'|"(?:{_ESCAPE}|[^"])*+"|{_ESCAPE}"""
# `shlex` cannot tell a quoted `>` from a redirection, nor `2>` from `2 >`.
_TOKEN = (
    r"(?P<comment>#[^\n]*)"
    r"|(?P<redirection>\d*[<>]+[&|]?|&>+)"
    r"|(?P<separator>[&|]+|[;()`\n])"
    rf"|(?P<word>(?:{_QUOTED}|[^\s();<>|&`])+)"
)


class Command(NamedTuple):
    """One program with its arguments."""

    words: list[str]
    outputs: list[str]  # the files to which it is redirected
    folder: str  # where it runs
    in_background: bool

    @property
    def program(self) -> str:
        """Its name, which may follow assignments to variables, and launchers such as `uv run` or `timeout 5`."""
        for word in self.words:
            if "=" not in word and not re.match(r"-|[\d.]+[smh]?$", word) and program_name(word) not in _LAUNCHERS:
                return program_name(word)
        return ""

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
        run = [program for flag, program in pairwise(command.words) if flag.startswith("-exec")]
        return "-delete" not in command.words and all(program in _READERS for program in run)
    return not command.words or command.program in _READERS


def commands_in(script: str, folder: str) -> list[Command]:
    commands = []
    tokens: list[re.Match[str]] = []
    previous_folder = folder
    outer_folders = []  # a `cd` in brackets ends with them
    for token in _tokens(script):
        if token.lastgroup != "separator":
            tokens.append(token)
            continue
        command = Command(*_words_and_outputs(tokens), folder, in_background=token[0] == "&")
        tokens = []
        if command.words or command.outputs or command.in_background:
            commands += [command, *_commands_inside(command)]
        if command.program == "popd" or command.words == ["cd", "-"]:
            previous_folder, folder = folder, previous_folder
        elif command.program in ("cd", "pushd") and len(command.words) > 1:
            previous_folder, folder = folder, command.path(command.words[-1])
        if token[0] == "(":
            outer_folders.append(folder)
        elif token[0] == ")" and outer_folders:
            folder = outer_folders.pop()
    return commands


def _words_and_outputs(tokens: list[re.Match[str]]) -> tuple[list[str], list[str]]:
    """Takes the redirections, and any keywords before the program, out of one command."""
    words: list[str] = []
    outputs = []
    redirection = ""
    for token in tokens:
        if token.lastgroup == "word":
            word = re.sub(_QUOTED, _unquoted, token[0], flags=re.DOTALL)
            if redirection.endswith((">", ">|")) and word != "/dev/null":
                outputs.append(word)
            elif not redirection and (words or word not in _KEYWORDS):
                words.append(word)
        redirection = token["redirection"] or ""
    return words, outputs


def _unquoted(quoted: re.Match[str]) -> str:
    text = quoted[0]
    return text[1] if text[0] == "\\" else text[1:-1].replace('\\"', '"')


def _commands_inside(command: Command) -> list[Command]:
    """The commands that `sh -c` and its like are given as one word."""
    names = [program_name(word) for word in command.words]
    if only_reads(command) or not any(name in SHELLS for name in names):
        return []
    scripts = [word for word in command.words[1:] if " " in word]
    return commands_in("\n".join(scripts), command.folder) if scripts else []


def _tokens(script: str) -> list[re.Match[str]]:
    """The last token is a separator. A quote that is never closed counts as a letter."""
    if "<<" in script:
        script = re.sub(_HERE_DOCUMENT, _without_text, script)
    return list(re.finditer(_TOKEN, script.replace("\\\n", "") + " \n", re.DOTALL))


def _without_text(document: re.Match[str]) -> str:
    """A here-document is data, unless a shell reads it."""
    words_before = document.string[: document.start()].rpartition("\n")[2].split()
    is_script = any(word in SHELLS for word in words_before[-2:])
    return f"{document[3]}\n{document[4]}" if is_script else document[3]
