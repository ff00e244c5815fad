"""The draft for JavaScript and TypeScript. It is an ES module, and valid in both languages."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from theseus_guard.source.languages.javascript.running.callables import Callables, Callee, Parameter
from theseus_guard.source.languages.javascript.running.guesses import ANYTHING, TEXT
from theseus_guard.source.languages.javascript.running.script import read_script
from theseus_guard.tools.judge.drafts.draft import (
    Draft,
    Source,
    left_out_notes,
    named_in,
    require_calls,
    to_cover,
    usable,
)

_HAZARD = re.compile(
    r"(child_process|execa|shelljs|zx|cross-spawn|node-pty|simple-git|rimraf|del|trash):.*"
    r"|(fs|fs/promises|fs-extra|graceful-fs):.*\b(rename|truncate|remove|move|emptyDir)(Sync)?"
    r"|process\.kill|Bun\.(spawn|spawnSync|\$)|Deno\.(remove|removeSync|Command)"
    # These names mean the same on any object, such as a file system that is passed in.
    r"|.*[.:](rm|rmdir|unlink)(Sync)?"
)
_TEMPLATE = """\
// A draft for `theseus replay`. Read it first: every function that it lists will really be called.
//
// Each line marked GUESS needs a better value. Drop a function that the new code deletes, and list its callers.
// Then add MUTANTS, and run it with --self-check to see which lines these inputs reach.
{imports}
{left_out}export const CASES = [];
export const MUTANTS = []; // {{ name: "…", file: {first_path}, find: "…", replace: "…" }}
export const COVER = {paths};
// Names that a file does not export. `run` gets them as its second argument.
export const EXPOSE = {expose};
const ALL_WORDS = {shared}; // one function's word is the best test of another that is merged with it

// A loader that compiles a file to CommonJS may put all its exports under `default`.
const exportsOf = (module) => (module.default?.__esModule ? module.default : module);

function text(rng, words) {{
  const pick = () => rng.choice([...(rng.random() < 0.75 ? words : ALL_WORDS), "", "other"]);
  const word = pick();
  return rng.choice([word, word, word, word.toUpperCase(), ` ${{word}} `, word + pick() + pick()]);
}}

function number(rng, values) {{
  return rng.choice([...values, 0, 1, 100]) + rng.choice([0, 0, 0, -1, 1, 0.5]);
}}

function some(rng, make) {{
  return Array.from({{ length: rng.int(0, 3) }}, make);
}}

function anything(rng, words, numbers) {{
  const plain = () => rng.choice([text(rng, words), text(rng, words), number(rng, numbers), true, false, null]);
  return rng.choice([plain(), plain(), plain(), undefined, some(rng, plain), {{ [text(rng, words)]: plain() }}]);
}}

const CALLS = {{
{calls}
}};

export function generate(rng) {{
  const name = rng.choice(Object.keys(CALLS));
  return [name, CALLS[name].make(rng)];
}}

export function run([name, given], exposed) {{
  for (const [variable, value] of Object.entries(given.environment ?? {{}})) {{
    if (value === null) delete process.env[variable];
    else process.env[variable] = value;
  }}
  return CALLS[name].call(given, exposed);
}}
"""


def draft_javascript(sources: Sequence[Source], folder: str) -> Draft:
    """`folder` is where the draft will lie, from the root of the repository."""
    imports, calls, cover = [], [], []
    shared: list[str] = []
    left_out = {}
    expose: dict[str, list[str]] = defaultdict(list)
    for index, source in enumerate(sources, 1):
        alias, called = f"module{index}", []
        for callee in _chosen(source):
            label = f"{source.path}:{callee.name}"
            if hazard := next(filter(_HAZARD.fullmatch, callee.uses.names), None):
                left_out[label] = hazard.replace(":.", ".").replace(":", ".").rstrip(".")
                continue
            if callee.exported_as:
                holder = f"exportsOf({alias}).{callee.exported_as}"
            else:
                holder = f"exposed[{json.dumps(source.path)}].{callee.holder}"
                expose[source.path] = sorted({*expose[source.path], callee.holder})
            called.append(callee)
            shared += usable(callee.uses.words, [])[0]
            calls.append(_entry(label, callee, holder))
        cover += to_cover(source, [callee.name for callee in called])
        if any(callee.exported_as for callee in called):
            relative = posixpath.relpath(f"/{source.path}", f"/{folder}")
            specifier = relative if relative.startswith("../") else f"./{relative}"
            imports.append(f"import * as {alias} from {json.dumps(specifier)};\n")
    require_calls(calls, left_out, sources[0].path)
    text = _TEMPLATE.format(
        imports="".join(imports),
        left_out=left_out_notes(left_out, "//"),
        first_path=json.dumps(sources[0].path),
        paths=json.dumps(cover),
        expose=json.dumps(expose),
        shared=json.dumps(list(dict.fromkeys(shared))),
        calls="\n".join(calls),
    )
    return Draft(text, left_out)


def _chosen(source: Source) -> list[Callee]:
    """Without names it takes the public ones, or all if the file has no public ones."""
    module = Callables(read_script(source.path, source.content))
    found = {callee.name: callee for callee in module.callees()}
    if source.names:
        mentions = {name: callee.mentions for name, callee in found.items()}
        return [found[name] for name in named_in(source, mentions, module.defines)]
    wanted = [callee for callee in found.values() if callee.name != "main"]
    return [callee for callee in wanted if callee.is_public] or wanted


def _entry(label: str, callee: Callee, holder: str) -> str:
    """Gives the part of CALLS that makes the inputs of one function, and calls it."""
    parts = {"arguments": _rows(callee.parameters)}
    if callee.constructor is not None:
        parts["instance"] = _rows(callee.constructor)
        holder = f"new ({holder})(...given.instance)"
    call = holder + callee.name.removeprefix(callee.holder) + ("" if callee.is_getter else "(...given.arguments)")
    body = []
    for part, rows in parts.items():
        body += [f"{part}: [", *(f"  {row}" for row in rows), "],"] if rows else [f"{part}: [],"]
    if callee.uses.variables:
        rows = [f"  {name}: rng.choice([null, {TEXT}, {TEXT}])," for name in dict.fromkeys(callee.uses.variables)]
        body += ["environment: {", *rows, "},"]
    words, numbers = usable(callee.uses.words, callee.uses.numbers)
    lines = [
        f"{json.dumps(label)}: {{",
        "  make(rng) {",
        f"    const words = {json.dumps(words)};",
        f"    const numbers = [{', '.join(repr(number).removesuffix('.0') for number in numbers)}];",
        "    return {",
        *(f"      {line}" for line in body),
        "    };",
        "  },",
        f"  call: (given{'' if callee.exported_as else ', exposed'}) => {call},",
        "},",
    ]
    return "\n".join(f"  {line}" for line in lines)


def _rows(parameters: Sequence[Parameter]) -> list[str]:
    rows = []
    for name, guess, is_rest in parameters:
        if is_rest:
            value = f"...{guess}" if guess and guess.startswith("some(") else f"...some(rng, () => {ANYTHING})"
        else:
            value = guess or ANYTHING
        rows.append(f"{value}, // {name}" if guess else f"{value}, // {name}: GUESS")
    return rows
