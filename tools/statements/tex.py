"""Find the formulas in a box, and cut them into tokens that do not depend on layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

# A number that is spelled out is a constant like any other.
WORDS = {
    "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7,
    "eight": 8, "nine": 9, "ten": 10, "half": 0.5, "halved": 0.5, "twice": 2, "doubled": 2,
    "tripled": 3,
}  # fmt: skip
NUMERAL = r"\d+(?:\.\d+)?"

_PIECE = re.compile(
    r"^:[\w-]+:.*$|\{[\w:]+\}`[^`]*`|^ *\d+\.(?= )"  # options, references and list markers
    r"|\$\$(?P<display>[^$]+)\$\$(?: \([\w-]+\))?|\$(?P<inline>[^$]+)\$"
    rf"|(?P<prose>{NUMERAL}|(?i:\b(?:{'|'.join(WORDS)})\b)(?!-))",
    re.MULTILINE,
)
_TOKEN = re.compile(
    r"(?P<layout>\\(?:begin|end)\{aligned\}|\\(?:q?quad|[bB]igg?|left|right)(?![a-zA-Z])"
    r"|\\[,;!\\ ]|&|\{\})"
    r"|\\(?:mathbb|mathcal|mathfrak|operatorname)\{\w+\}"
    rf"|\\[a-zA-Z]+|\\.|{NUMERAL}|\S"
)
_SYNONYMS = {r"\tfrac": r"\frac", r"\dfrac": r"\frac", r"\leq": r"\le", r"\geq": r"\ge"}
_ARGUMENTS = {r"\frac": 2, r"\sqrt": 1, r"\hat": 1, "^": 1, "_": 1}
OPENING = {"(", "[", "{", r"\langle", r"\lceil"}
CLOSING = {")", "]", "}", r"\rangle", r"\rceil"}


@dataclass(frozen=True)
class Token:
    text: str
    start: int  # in the text of the box
    end: int
    bare: bool = False  # an argument that was written without braces, as in \frac12


Formula = tuple[Token, ...]
Spelling = tuple[str, ...]


def formulas(text: str) -> list[Formula]:
    """Everything between dollars, cut at its outermost commas, and every number in the prose."""
    found: list[Formula] = []
    for piece in _PIECE.finditer(text):
        if piece.lastgroup == "prose":
            found.append((Token(piece[0].lower(), *piece.span()),))
        elif piece.lastgroup:
            found += _cut(tokens(text, *piece.span(piece.lastgroup)))
    return found


def spell(formula: Formula | str) -> Spelling:
    """What a formula says, whatever its spacing and its optional braces."""
    if isinstance(formula, str):
        if formula in WORDS:
            return (formula,)
        formula = tuple(tokens(formula, 0, len(formula)))
    return tuple(token.text for token in formula)


def tokens(text: str, start: int, end: int) -> list[Token]:
    found = [
        Token(_SYNONYMS.get(match[0], match[0]), *match.span())
        for match in _TOKEN.finditer(text, start, end)
        if not match["layout"]
    ]
    i = 0
    while i < len(found):  # the list grows as braces are added
        place = i + 1
        for _ in range(_ARGUMENTS.get(found[i].text, 0)):
            if place < len(found):
                place = _brace(found, place)
        i += 1
    return found


def closing(formula: Formula | list[Token], opening: int) -> int:
    """The place of the bracket that closes this one, or the last place if none does."""
    depth = 0
    for place in range(opening, len(formula)):
        depth += (formula[place].text in OPENING) - (formula[place].text in CLOSING)
        if depth == 0:
            return place
    return len(formula) - 1


def _brace(found: list[Token], place: int) -> int:
    """Put the argument at `place` in braces if it has none. Return the place after it."""
    token = found[place]
    if token.text == "{":
        return closing(found, place) + 1
    rest = []
    if token.text[0].isdigit() and len(token.text) > 1:  # TeX takes one digit
        rest = [Token(token.text[1:], token.start + 1, token.end)]
        token = Token(token.text[0], token.start, token.start + 1)
    braced = [
        Token("{", token.start, token.start),
        replace(token, bare=True),
        Token("}", token.end, token.end),
    ]
    found[place : place + 1] = braced + rest
    return place + 3


def _cut(found: list[Token]) -> Iterator[Formula]:
    if found and found[-1].text == ".":
        found = found[:-1]
    start, place = 0, 0
    while place <= len(found):
        if place == len(found) or found[place].text == ",":
            if place > start:
                yield tuple(found[start:place])
            start = place + 1
        elif found[place].text in OPENING:
            place = closing(found, place)
        place += 1
