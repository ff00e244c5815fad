"""`theseus boilerplate`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from contextlib import closing, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from theseus_guard import patterns
from theseus_guard.console.command import CLEAN, Command, add_format, show, show_json
from theseus_guard.console.worktree import files_under, path_in
from theseus_guard.model import TheseusError
from theseus_guard.repo.git import MAX_BLOB_BYTES, Git, decode
from theseus_guard.source.syntax.table import decode_utf8
from theseus_guard.tools.boilerplate import study as boilerplate
from theseus_guard.tools.boilerplate.study import NORMALISATIONS, UNITS, Corpus, Figure, Method
from theseus_guard.tools.boilerplate.text import boilerplate_text, left_out


def _threshold(text: str) -> Fraction:
    with suppress(ValueError, ZeroDivisionError):
        value = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < value <= 1 or (value > 1 and value.denominator == 1):
            return value
    raise ArgumentTypeError(f"'{text}' is neither a number of files nor a share such as 0.5")


def _figure(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("%"))) <= 100:
            return value
    raise ArgumentTypeError(f"'{text}' is not a percentage such as 79.3")


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders")
    parser.add_argument(
        "--exclude",
        action="append",
        type=patterns.translate,
        default=[],
        metavar="PATTERN",
        help="such as an index file",
    )
    parser.add_argument(
        "--unit",
        choices=UNITS,
        default="line",
        type=lambda text: {"char": "character", "heading": "block"}.get(text, text),
        help="default: line",
    )
    parser.add_argument("--normalisation", choices=NORMALISATIONS, default="trailing", help="default: trailing")
    parser.add_argument(
        "--threshold",
        "-k",
        type=_threshold,
        default=Fraction(1, 2),
        metavar="K",
        help="a number of files, or a share of them; default: 0.5",
    )
    parser.add_argument("--blank-lines", action="store_true", help="count blank lines")
    parser.add_argument("--front-matter", action="store_true", help="count front matter")
    parser.add_argument("--against", type=_figure, metavar="FIGURE", help="find the method that gives this percentage")
    add_format(parser)


def _from_index(paths: Sequence[str]) -> dict[str, bytes]:
    """Empty unless git tracks something under every path."""
    with suppress(TheseusError), closing(Git()) as git:
        files = git.files(None)
        chosen = [files_under(path_in(git.root, path), files) for path in paths]
        return {file: git.blob(files[file]) for found in chosen for file in found} if all(chosen) else {}
    return {}


def _untracked(paths: Sequence[str], exclude: Sequence[patterns.Pattern]) -> list[str]:
    with closing(Git()) as git:
        inside = [path_in(git.root, path) for path in paths]
        listed = git.run("--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--", *inside)
    return sorted(path for path in decode(listed).split("\0")[:-1] if not patterns.last_match(exclude, path))


def _is_binary(content: bytes) -> bool:
    return b"\0" in content or content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))


def _from_disk(paths: Sequence[str]) -> dict[str, bytes]:
    found = {}
    for path in map(Path, paths):
        if not path.exists():
            raise TheseusError(f"{path}: no such file or folder")
        for file in (file for file in (path, *path.rglob("*")) if file.is_file() and ".git" not in file.parts):
            with file.open("rb") as stream:
                found[file.as_posix()] = stream.read(MAX_BLOB_BYTES + 1)
    return found


def _read_corpus(args: Namespace) -> tuple[Corpus, dict[str, object]]:
    """The documents, and how they were chosen."""
    tracked = _from_index(args.paths)
    files = dict(sorted((tracked or _from_disk(args.paths)).items()))
    excluded = [path for path in files if patterns.last_match(args.exclude, path)]
    binary = [path for path in sorted(files.keys() - excluded) if _is_binary(files[path])]
    untracked = _untracked(args.paths, args.exclude) if tracked else []
    skipped = {"binary": binary, "untracked": untracked}
    kept = {path: files[path] for path in sorted(files.keys() - excluded - set(binary))}
    if large := [path for path, content in kept.items() if len(content) > MAX_BLOB_BYTES]:
        raise TheseusError(
            f"{large[0]}: larger than the limit of {MAX_BLOB_BYTES >> 20} MiB; leave it out with --exclude"
        )
    if len(kept) < 2:
        problem = f"boilerplate needs two UTF-8 text files or more, and {', '.join(args.paths)} gives {len(kept)}"
        raise TheseusError(problem + "".join(f"; {path} is {why}" for path, why in left_out(skipped)[:3]))
    corpus = {path: decode_utf8(content) for path, content in kept.items()}
    source = "the index" if tracked else "disk"
    return corpus, {
        "corpus": args.paths,
        "source": source,
        "files": len(corpus),
        "excluded": excluded,
        **skipped,
    }


def _counts(figure: Figure) -> dict[str, object]:
    return {"shared": figure.shared, "total": figure.total, "share": figure.share}


def _against(corpus: Corpus, method: Method, recorded: float) -> dict[str, object]:
    nearest = boilerplate.reproductions(corpus, method, recorded)
    methods = [
        {
            **_counts(found),
            "method": found.method._asdict(),
            "changes": {
                name: value for name, value in found.method._asdict().items() if value != getattr(method, name)
            },
        }
        for found in nearest
    ]
    return {
        "figure": recorded,
        "reproduced": any(not boilerplate.miss(found, recorded) for found in nearest),
        "methods": methods,
    }


def _study(corpus: Corpus, method: Method) -> dict[str, Any]:
    figure = boilerplate.figure(corpus, method)
    populations = boilerplate.populations(corpus, method)
    variations = [
        {
            "choice": name,
            "value": getattr(other.method, name),
            **_counts(other),
            "change": round((other.share or 0) - (figure.share or 0), 1),
        }
        for name, other in boilerplate.sensitivity(corpus, method)
    ]
    return {
        **_counts(figure),
        "distinct_shared": figure.distinct_shared,
        "files": [
            {"path": path, "distinguishing": lines}
            for path, lines in boilerplate.distinguishing_lines(corpus, method).items()
        ],
        "headings": [
            {"heading": heading, "files": files} for heading, files in boilerplate.recurring_headings(corpus, method)
        ],
        "sensitivity": variations,
        "moved_by": list(dict.fromkeys(row["choice"] for row in variations if row["change"])),
        "populations": populations,
        "without_template": boilerplate.without_template(corpus, method, populations),
    }


def _run(args: Namespace) -> int:
    corpus, chosen = _read_corpus(args)
    threshold = boilerplate.files_needed(args.threshold, len(corpus)) if args.threshold <= 1 else int(args.threshold)
    if threshold > len(corpus):
        raise TheseusError(f"--threshold {threshold} is more than the {len(corpus)} files of the corpus")
    method = Method(threshold, args.unit, args.normalisation, args.blank_lines, args.front_matter)
    study = {"method": chosen | method._asdict(), **_study(corpus, method)}
    if args.against is not None:
        study["against"] = _against(corpus, method, args.against)
    if args.format == "json":
        show_json(study)
    else:
        show(boilerplate_text(study))
    return CLEAN


COMMANDS = {"boilerplate": Command(_add_arguments, _run)}
