"""Reads Markdown as a browser would show it."""

import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.links, self.hidden, self.code = set(), [], [], []
        self.prose = ""  # the text outside code, where GitHub looks for mentions and references
        self._in_code = False
        self.feed(_MARKDOWN.render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag == "code":
            self._in_code = True
            self.code.append("")

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"

    def handle_data(self, data):
        if self._in_code:
            self.code[-1] += data
        else:
            self.prose += data

    def handle_comment(self, data):
        self.hidden.append(data)


def fenced(markdown, language):
    return [token.content for token in _MARKDOWN.parse(markdown) if token.type == "fence" and token.info == language]


def with_suggestion_applied(source, comment):
    (replacement,) = fenced(comment["body"], "suggestion")
    lines = re.findall(r".*\n|.+", source)
    lines[comment.get("start_line", comment["line"]) - 1 : comment["line"]] = [replacement]
    return "".join(lines)
