"""Markdown and HTML, read without moving a character, so that places in the text stay true."""

import html
import re
from unicodedata import normalize

_BLOCKS = "p|div|br|hr|ul|ol|dl|dt|dd|table|thead|tbody|section|article|main|body|html|blockquote"
_BLOCKS += "|header|footer|aside|figure"
_INLINE = "a|b|i|u|em|strong|span|code|sup|sub|small|mark|img|font|abbr|time|caption|pre"
_IS_PAGE = re.compile(r"</(?:p|li|td|div|h[1-6])>", re.I)
_UNSEEN = re.compile(
    r"(?is)<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*>|<(script|style|head|nav|svg)\b(?:(?!<\1).)*?</\1>"
)
_TAG = re.compile(rf"<(/?(?:{_BLOCKS}|{_INLINE}|h[1-6]|li|t[rdh]))(?:\s[^<>]*)?/?>", re.I)
_SOFT_BREAK = re.compile(r"\r|\n(?=[ \t]*<|[ \t]+\w)|(?<=>)\n|(?<=>\r)\n")
_MARKDOWN_FOR = {"li": "\n- ", "tr": "\n", "td": "|", "th": "|", "/td": "", "/th": "", "/tr": "|"}
_LINK = re.compile(r" ?\[\[?\d\d?\]?\]\([^()]*\)|!?\[([^\[\]]*)\]\([^()]*\)")
_EMPHASIS = re.compile(
    r"~~[^~]+~~|\*\*|`|(?<![\w*])[*_]+(?=\w)|(?<=\S)[*_]+(?![\w*])|\\(?=[^\w\s])|[\u200b\ufeff]"
)
# Fills the room that a tag took.
_FILLER = "\u200b"


def as_markdown(text: str) -> str:
    """HTML's headings, lists and tables in Markdown's marks. The length stays the same."""
    text = re.sub(r"\r(?!\n)", "\n", text)
    if _IS_PAGE.search(text):
        text = _UNSEEN.sub(lambda part: _FILLER * len(part[0]), _SOFT_BREAK.sub(" ", text))
    return _TAG.sub(lambda tag: _marks(tag[1].lower()).ljust(len(tag[0]), _FILLER), text)


def _marks(tag: str) -> str:
    if re.fullmatch(r"h\d", tag):
        return "\n# "
    return _MARKDOWN_FOR.get(tag, "" if re.fullmatch(_INLINE, tag.lstrip("/")) else "\n\n")


def plain(text: str) -> str:
    """A line of Markdown as it is read."""
    text = html.unescape(_EMPHASIS.sub("", _LINK.sub(r"\1", text)))
    return " ".join(normalize("NFC", text).split())
