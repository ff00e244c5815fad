"""Plants faults in real source, one for each change, and counts how many block.

    python tests/benchmarks/planted.py REPOSITORY [--sample 300]

Python is read here with `ast` and `tokenize`, so that the planter shares no code with the gate. Other languages are
read with regular expressions, and the gate only tells the planter where their functions are.
"""

import argparse
import ast
import io
import random
import re
import subprocess
import tempfile
import tokenize

from theseus_guard import gate
from theseus_guard.repo.git import FileChange
from theseus_guard.repo.workspace import Workspace

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
TICKET = r"(?<![\w&])#[1-9]\d{2,4}\b|https?://\S+/(issues|pull)/\d+"
UNCOUNTED = r"(?m)^ *(async )?def .*"  # the signature of a nested function
NOT_A_METHOD = r"function|^(export )?(const|let|var) "
NOT_A_REASON = r"\b(TODO|FIXME)\b|noqa|type: ignore|[-=─━═]{3}|──"


def python_copies(path, text, snapshot):
    """`ast.unparse` also reformats: other quotes, other parentheses, joined strings and no comments."""
    for node in ast.walk(ast.parse(text)):
        if not isinstance(node, FUNCTIONS):
            continue
        body = node.body[ast.get_docstring(node) is not None :]
        inner = [inner for statement in body for inner in ast.walk(statement)]
        counted = re.sub(UNCOUNTED, "", "\n".join(map(ast.unparse, body)))
        words = re.findall(r"\"[^\"]*\"|'[^']*'|\w+|[^\w\s]", counted)
        if sum(isinstance(each, ast.stmt) for each in inner) >= 5 and len(words) >= 70:
            yield f"{path}:{node.lineno}", "planted_copy.py", lambda node=node: renamed(node)


def renamed(function):
    function = ast.parse(ast.unparse(function)).body[0]
    nodes = list(ast.walk(function))
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names |= {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self", "cls"}
    names |= {node.name for node in nodes if isinstance(node, ast.ExceptHandler)}
    names -= {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    names -= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    names -= {node.name for node in nodes[1:] if isinstance(node, FUNCTIONS)}
    for node in nodes:
        for field in {ast.Name: ["id"], ast.arg: ["arg"], ast.ExceptHandler: ["name"]}.get(type(node), ()):
            if getattr(node, field) in names - {None}:
                setattr(node, field, f"{getattr(node, field)}_copy")
    function.name += "_again"
    return ast.unparse(function) + "\n"


def other_copies(path, text, snapshot):
    """Renames the plainly declared locals that are not also the name of a field, a key or a word in a string."""
    lines = text.split("\n")
    for placed in snapshot.bodies([path]):
        function = placed.function
        source = "\n".join(lines[function.line - 1 : function.end_line]).lstrip()
        is_whole = re.match(r"\w[\w()]* ", source) and not re.match(r"\w+ =>", source)
        if placed.body.statements < 5 or placed.body.tokens < 40 or not is_whole or not source.endswith("}"):
            continue
        declared = re.findall(r"\b(?:let mut|let|const|var|int|long|String) ([a-z]\w+) =|\b([a-z]\w+) :=", source)
        quoted = " ".join(source.split("`")[1::2] + source.split('"')[1::2])
        for name in {first or second for first, second in declared} - {function.name}:
            elsewhere = rf"(::|[$.\"'`{{])\s*{name}\b|\b{name}\s*[:(!](?!=)|,\s*{name}\s*[,}}]|[\"'`/].*\b{name}\b"
            if not re.search(elsewhere, source) and name not in re.findall(r"\w+", quoted):
                source = re.sub(rf"\b{name}\b", f"{name}Planted", source)
        suffix = path.rpartition(".")[2]
        is_method = suffix == "java" or (
            suffix[1:2] == "s" and suffix != "rs" and not re.search(NOT_A_METHOD, source[:30])
        )
        copy = f"class Planted {{\n{source}\n}}\n" if is_method else f"{source}\n"
        yield f"{path}:{function.line}", f"planted_copy.{suffix}", lambda copy=copy: copy


def comment_lines(path, text):
    """The column at which a comment starts, by line."""
    if path.endswith(".py"):
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        return {token.start[0] - 1: token.start[1] for token in tokens if token.type == tokenize.COMMENT}
    found = (re.match(r"\s*(?=//)", line) for line in text.split("\n"))
    return {number: match.end() for number, match in enumerate(found) if match}


def deleted_comments(path, text, snapshot):
    """Each block of comments that cites a ticket, apart from to-dos, directives and banners."""
    lines, comments = text.split("\n"), comment_lines(path, text.partition("#[cfg(test)]\nmod ")[0])
    alone = {number for number, column in comments.items() if not lines[number][:column].strip()}
    for first in (number for number in comments if not (number in alone and number - 1 in alone)):
        last = first
        while first in alone and last + 1 in alone:
            last += 1
        said = "\n".join(lines[number][comments[number] + 1 :] for number in range(first, last + 1))
        if re.search(TICKET, said) and not re.search(NOT_A_REASON, said):
            left = [] if first in alone else [lines[first][: comments[first]].rstrip()]
            yield (
                f"{path}:{first + 1}",
                path,
                lambda parts=(lines[:first], left, lines[last + 1 :]): "\n".join(
                    line for part in parts for line in part
                ),
            )


def copies(path, text, snapshot):
    return (python_copies if path.endswith(".py") else other_copies)(path, text, snapshot)


def candidates(planter, snapshot):
    for path in snapshot.sources:
        try:
            yield from list(planter(path, snapshot.text(path), snapshot))
        except (SyntaxError, tokenize.TokenError):
            print(f"  skipped, as this Python cannot parse it: {path}")


def blocks(workspace, snapshot, path, text, rule):
    blob = workspace.git.run("hash-object", "-w", "--stdin", stdin=text.encode()).decode().strip()
    diff = [FileChange(path if path in snapshot.files else "", snapshot.files.get(path, ""), path, blob)]
    change = workspace.change(snapshot.commit, None, snapshot.files | {path: blob}, diff)
    return any(finding.rule == rule and finding.level == "block" for finding in gate.judge([change]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository")
    parser.add_argument("--sample", type=int, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", args.repository, folder], check=True)
        with Workspace(folder) as workspace:
            snapshot = workspace.snapshot("HEAD")
            for planter, rule in ((copies, "duplicate"), (deleted_comments, "reason-dropped")):
                found = list(candidates(planter, snapshot))
                sample = random.Random(1).sample(found, min(args.sample, len(found)))
                missed = [place for place, path, text in sample if not blocks(workspace, snapshot, path, text(), rule)]
                print(f"{rule}: {len(sample) - len(missed)} of {len(sample)} blocked", *missed, sep="\n  missed: ")


if __name__ == "__main__":
    main()
