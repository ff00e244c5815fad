"""`mod` lines, and the files that their attributes send them to."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from theseus_guard.source.languages.rust.modules import DECLARATION, OWN_FOLDER
from theseus_guard.source.syntax.walker import Walker, declared_name, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

TEST_ATTRIBUTE = rb"#!?\[\s*(cfg\(\s*(all\(([^()]*(\([^()]*\))?,)?\s*)?test\b|(\w+::)*(test|bench)\b)"
_PATH_OR_STRING = r'\bpath\s*=\s*(?:r#*)?"(?P<path>[^"]*)"|"(?:\\.|[^"\\])*"'  # a string is matched to pass over it
_DECLARATION_IN_A_MACRO = r"((?:#\[[^\]]*\]\s*)*+)(?:pub(?:\([^)]*\))?\s+)?\bmod (\w+);"
_MAX_PLACES = 8


def _attributes(node: "Node") -> Iterator[bytes]:
    sibling = node.prev_sibling
    while sibling is not None and (sibling.type == "attribute_item" or sibling.is_extra):
        yield text_of(sibling)
        sibling = sibling.prev_sibling


def _attribute_text(node: "Node") -> str:
    return b" ".join(text for text in _attributes(node) if text.startswith(b"#")).decode(errors="replace")


def _relocations(attributes: str) -> tuple[list[str], bool]:
    """What each `path` attribute gives, and whether one of them holds on every platform."""
    paths = [match["path"] for match in re.finditer(_PATH_OR_STRING, attributes) if match["path"] is not None]
    return [re.sub(r"\\+", "/", path) for path in paths], bool(re.search(r"#\[\s*path\b", attributes))


def _inline_folders(node: "Node") -> list[str]:
    """Where the inline modules around a node keep their files, from the file's folder. Empty if there are none."""
    holder = node.parent
    while holder is not None and holder.type != "mod_item":
        holder = holder.parent
    if holder is None:
        return []
    body, outer = holder.child_by_field_name("body"), _inline_folders(holder)
    inner = [word_of(child) for child in body.children if child.type == "inner_attribute_item"] if body else []
    paths, always = _relocations(" ".join([_attribute_text(holder), *inner]).replace("#![", "#["))
    usual = [] if always else [f"{folder}/{declared_name(holder)}" for folder in outer or [OWN_FOLDER]]
    return [*(f"{folder}/{path}" for folder in outer or ["."] for path in paths), *usual][:_MAX_PLACES]


def _declare(walker: Walker, node: "Node", name: str, attributes: str) -> None:
    """One import for each place where the module's file may be. The usual place has an empty target."""
    (paths, always), folders = _relocations(attributes), _inline_folders(node)
    places = [f"{folder}/{path}" for folder in folders or ["."] for path in paths]
    if not always:
        stem = name.removeprefix("r#")
        places += [f"{folder}/{stem}{ending}" for folder in folders for ending in (".rs", "/mod.rs")] or [""]
    for place in places:
        walker.add_import(node, place, DECLARATION + name)


def read_module(walker: Walker, node: "Node") -> None:
    name = declared_name(node)
    if node.child_by_field_name("body") is None:
        _declare(walker, node, name, _attribute_text(node))
        walker.visit(node.children)
        return
    walker.modules.append(name)
    walker.visit(node.children)
    walker.modules.pop()


def declare_in_macro(walker: Walker, node: "Node") -> None:
    """As in `cfg_if!`, whose arguments the grammar leaves unparsed."""
    for attributes, name in re.findall(_DECLARATION_IN_A_MACRO, re.sub(r"(?m)^\s*//.*", "", word_of(node))):
        was_in_test = walker.in_test
        walker.in_test |= bool(re.search(TEST_ATTRIBUTE, attributes.encode()))
        _declare(walker, node, name, attributes)
        walker.in_test = was_in_test
