"""What only the user may do: excuse a finding, skip the commit hook, or edit the gate's own files.

This keeps a well-meaning agent from following a printed command. It is no sandbox: a script can do the same unseen,
and then the user is told at the stop.
"""

import os
from itertools import pairwise

from theseus_guard.agents.clients import CLIENTS
from theseus_guard.agents.events import Tool
from theseus_guard.agents.shell import SHELLS, Command, git_arguments, only_reads, program_name

_EXCUSES = {"accept": "", "bless": "--reason", "decide": "--dismiss"}  # each command, with the flag that makes it one
_GATE_PATHS = (
    ".theseus",
    ".git/hooks",
    ".git/theseus-agents",
    ".github/workflows/theseus.yml",
    ".claude/settings.local.json",  # it can switch all hooks off
    *(client.hooks_file for client in CLIENTS.values()),
)
_HOOK_LISTS = (
    ".pre-commit-config.yaml .pre-commit-config.yml prek.toml .husky/pre-commit "
    "lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml"
).split()
_HOOK_RUNNERS = ("pre-commit", "pre_commit", "prek", "lefthook")
_COMMIT_FLAGS_WITH_A_VALUE = "mFcCt"
_COMMIT_FLAGS_WITH_AN_OPTIONAL_VALUE = "uS"
_FLAGS_THAT_LEAVE_A_PATH_ALONE = ("--exclude", "--extend-exclude", "--ignore", "--ignore-pattern", "--config")


def reserved_for_the_user(tool: Tool) -> str:
    """Why the user must decide whether this tool runs. It is empty if the agent's own permissions will do."""
    written = list(tool.edited)
    for command in tool.commands:
        written += _files_written(command)
    programs = [command for command in tool.commands if not only_reads(command)]
    if any(map(_excuses_a_finding, programs)):
        deed = "would excuse a finding"
    elif any(map(_skips_the_hook, programs)):
        deed = "would skip the commit hook"
    elif any(map(_is_gate_file, written)):
        deed = "may change the gate's settings, ledger, locks or hooks"
    else:
        return ""
    return (
        f"Theseus Guard: this {deed}, which is for the user alone to decide. "
        "The agent should mend the code, or say why it wants this, so that the user can allow it or do it."
    )


def _excuses_a_finding(command: Command) -> bool:
    names = [program_name(word) for word in command.words]
    if "--help" in names or "-h" in names:
        return False
    for position, name in enumerate(names):
        arguments = command.words[position + 1 :]
        if name not in ("theseus", "theseus_guard") or not arguments:
            continue
        if arguments[0].startswith("--config"):
            arguments = arguments[1:] if "=" in arguments[0] else arguments[2:]
        flag = _EXCUSES.get("".join(arguments[:1]))
        if flag == "" or (flag and _has_flag(arguments, flag)):
            return True
    return False


def _has_flag(arguments: list[str], flag: str, shortest: int = 3) -> bool:
    """Both git and our own commands take the start of a flag for the whole."""
    given = [word.partition("=")[0] for word in arguments]
    return any(len(word) >= shortest and flag.startswith(word) for word in given)


def _skips_the_hook(command: Command) -> bool:
    runs_a_hook_runner = any(program_name(word) in _HOOK_RUNNERS for word in command.words)
    if runs_a_hook_runner and "uninstall" in command.words:
        return True
    may_commit = command.program in ("", "export", "git", *SHELLS)  # `HUSKY=0 npm ci` does not
    return (may_commit and any(map(_switches_the_hook_off, command.words))) or _git_skips_the_hook(command)


def _switches_the_hook_off(assignment: str) -> bool:
    variable, _, value = assignment.partition("=")
    if variable in ("SKIP", "PREK_SKIP", "LEFTHOOK_EXCLUDE"):
        return "theseus" in value
    return assignment in ("HUSKY=0", "LEFTHOOK=0") or assignment.lower().startswith("core.hookspath=")


def _git_skips_the_hook(command: Command) -> bool:
    verb, *arguments = git_arguments(command) or [""]
    if verb == "config":
        sets_a_value = "core.hookspath" in [word.lower() for word in arguments[:-1]]
        return sets_a_value or ("--unset" in arguments and arguments[-1].lower() == "core.hookspath")
    flags = _flags_among(arguments)
    if verb in ("commit", "merge", "push") and _has_flag(flags, "--no-verify", len("--no-veri")):
        return True
    return verb == "commit" and "-n" in flags


def _flags_among(arguments: list[str]) -> list[str]:
    """The flags of `git commit`, with `-an` as `-a` and `-n`, and without the values that follow them."""
    flags = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            break
        if word == "--message":
            next(words, None)
        elif word.startswith("--"):
            flags.append(word)
        elif word.startswith("-"):
            for position, letter in enumerate(word[1:], 2):
                flags.append(f"-{letter}")
                if letter in _COMMIT_FLAGS_WITH_A_VALUE and position == len(word):
                    next(words, None)
                if letter in _COMMIT_FLAGS_WITH_A_VALUE + _COMMIT_FLAGS_WITH_AN_OPTIONAL_VALUE:
                    break
    return flags


def _files_written(command: Command) -> list[str]:
    """The paths that a command may write. Any that it names counts, unless we know the program."""
    is_known = command.program in ("theseus", "theseus_guard", *_HOOK_RUNNERS, *SHELLS)
    if is_known or only_reads(command) or _git_leaves_named_files(command):
        named = []
    elif command.program == "cp":
        named = command.words[-1:]
    else:
        named = [word for flag, word in pairwise(command.words) if flag not in _FLAGS_THAT_LEAVE_A_PATH_ALONE]
    return [command.path(word) for word in [*command.outputs, *named]]


def _git_leaves_named_files(command: Command) -> bool:
    """Whether it only commits or unstages the paths that it is given."""
    verb, *arguments = git_arguments(command) or [""]
    only_unstages = verb == "restore" and "--staged" in arguments and not {"--worktree", "-W"} & set(arguments)
    return verb in ("commit", "reset") or only_unstages


def _is_gate_file(path: str) -> bool:
    spelled = path.replace(os.sep, "/").lower() + "/"
    if "/.theseus/tickets/" in spelled:
        return False
    if any(f"/{gate_path}/" in spelled for gate_path in _GATE_PATHS):
        return True
    if not any(spelled.endswith(f"/{name}/") for name in _HOOK_LISTS):
        return False
    try:
        with open(path, "rb") as file:
            return b"theseus" in file.read()
    except OSError:
        return True  # a new list can take the place of the one that holds our hook
