"""Evaluate a formula, given what its symbols stand for.

The symbols are replaced first, longest first. What is left must be arithmetic.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from lark import Lark, LarkError, Tree

from tools.statements.tex import NUMERAL, WORDS, Spelling, spell

RELATIONS = {
    r"\le": "≤", r"\ge": "≥", "<": "<", ">": ">", "=": "=", r"\ne": "≠", r"\to": "→", r"\in": "∈",
}  # fmt: skip

# Tokens reach the parser with spaces between them. V3, F3 and O3 stand for the third symbol, if
# it is a value, a function or an operator.
_PARSER = Lark(
    r"""
    start: sum (RELATION sum)*
    ?sum: quotient
        | sum "+" quotient -> add
        | sum "-" quotient -> subtract
        | "-" quotient -> negative
    ?quotient: product
        | quotient "/" product -> divide
    ?product: power
        | power product -> multiply
        | power "\\cdot" product -> dot
        | OPERATOR product -> call
        | "\\int" "_" group "^" group product "dt" -> integral
    ?power: atom
        | atom "^" group -> power
        | atom "^" "{" "\\top" "}" -> transpose
    ?group: "{" sum "}"
    ?atom: NUMBER | VALUE | group | "(" sum ")" | "[" sum "]"
        | "(" sum ("," sum)+ ")" -> entries
        | "(" sum "," sum "]" -> half_open
        | FUNCTION "(" sum ("," sum)* ")" -> call
        | "\\frac" group group -> divide
        | "\\sqrt" group -> sqrt
        | "\\lceil" sum "\\rceil" -> ceil
        | "open|" sum "close|" -> abs
        | "open\\|" sum "close\\|" -> norm
    RELATION: /[≤≥<>=≠→∈]/
    NUMBER: /\d+(\.\d+)?/
    VALUE: /V\d+/
    FUNCTION: /F\d+/
    OPERATOR: /O\d+/
    %ignore " "
    """,
    parser="lalr",
)
_SYNTAX = {
    *"+-/^_{}()[],",
    *(r"\cdot", r"\int", r"\top", r"\frac", r"\sqrt", r"\lceil", r"\rceil"),
}
_RULES: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "negative": np.negative,
    "divide": np.divide,
    "power": lambda base, exponent: base**exponent,
    "transpose": np.transpose,
    "dot": lambda a, b: np.sum(a * b, axis=-1, keepdims=True),
    "call": lambda function, *arguments: function(*arguments),
    "entries": lambda *entries: entries,
    "half_open": lambda low, high: (low, high),
    "sqrt": np.sqrt,
    "ceil": np.ceil,
    "abs": np.abs,
}


class Unreadable(Exception):
    """The formula has an unknown symbol, or is not arithmetic."""


@dataclass(frozen=True)
class Operator:
    """A symbol, such as a sum or an expectation, that acts on the whole product after it."""

    act: Callable[[Any], Any]

    def __call__(self, operand: Any) -> Any:
        return self.act(operand)


@dataclass(frozen=True)
class _Field:
    """A power of it evaluates to that space's real dimension."""

    dimension: int

    def __pow__(self, power: float) -> float:
        return self.dimension * power


Symbols = Mapping[Spelling, Any]
NORM, PRODUCT = r"\|\cdot\|", r"\times"  # give these a meaning to change ‖x‖, or ab
STANDARD: Symbols = {
    spell(symbol): meaning
    for symbol, meaning in {
        NORM: lambda x: np.linalg.norm(x, axis=-1, keepdims=True),
        PRODUCT: np.multiply,
        r"\pi": np.pi,
        r"\infty": np.inf,
        r"\log": Operator(np.log),
        r"\min": np.minimum,
        r"\max": np.maximum,
        r"\arcsin": np.arcsin,
        r"\operatorname{sign}": np.sign,
        r"\mathbb{R}": _Field(1),
        r"\mathbb{C}": _Field(2),
        **WORDS,
    }.items()
}


def evaluate(formula: Spelling, symbols: Symbols) -> tuple[list[Any], list[str]]:
    """The value of each side, and the relations between them."""
    symbols = {**STANDARD, **symbols}
    text, used = _substitute(formula, symbols)
    parts = _parse(text).children
    try:
        with np.errstate(all="ignore"):
            sides = [_value(side, used, symbols) for side in parts[::2]]
    except (TypeError, ValueError, IndexError, ArithmeticError) as error:
        raise Unreadable(f"it cannot be evaluated: {error}") from None
    return sides, [str(relation) for relation in parts[1::2]]


def _substitute(formula: Spelling, symbols: Symbols) -> tuple[str, list[Spelling]]:
    """The parser's input, and the symbols to which its numbers refer."""
    words: list[str] = []
    used: list[Spelling] = []
    open_bars: set[str] = set()
    longest = max(map(len, symbols))
    while formula:
        starts = (formula[:length] for length in range(longest, 0, -1))
        symbol, token = next((start for start in starts if start in symbols), ()), formula[0]
        if formula[:2] == ("d", "t"):
            words.append("dt")
            symbol = ("d", "t")
        elif symbol:
            meaning = symbols[symbol]
            kind = "O" if isinstance(meaning, Operator) else "F" if callable(meaning) else "V"
            words.append(f"{kind}{len(used)}")
            used.append(symbol)
        elif token in ("|", r"\|"):  # bars of one kind are never nested
            open_bars ^= {token}
            words.append(("open" if token in open_bars else "close") + token)
        elif token in RELATIONS or token in _SYNTAX or re.fullmatch(NUMERAL, token):
            words.append(RELATIONS.get(token, token))
        else:
            raise Unreadable(f"unknown symbol {token} at: {' '.join(formula[:8])}")
        formula = formula[len(symbol) or 1 :]
    return " ".join(words), used


@cache
def _parse(text: str) -> Tree[Any]:
    try:
        return _PARSER.parse(text)
    except LarkError:
        raise Unreadable("its symbols are known, but it is not arithmetic") from None


def _value(node: Any, used: list[Spelling], symbols: Symbols) -> Any:
    if not isinstance(node, Tree):
        return np.float64(node) if node.type == "NUMBER" else symbols[used[int(node[1:])]]
    if node.data == "integral":
        low, high = (_value(limit, used, symbols) for limit in node.children[:2])
        least, most = symbols["t",]  # outside the integral, t stands for its range
        if not least <= low <= high <= most:
            raise Unreadable(f"t runs from {low:g} to {high:g}, outside [{least:g}, {most:g}]")
        # The midpoint rule, on cells that shrink towards the lower limit, where entropy blows up.
        edges = low + (high - low) * np.linspace(0, 1, 20_001) ** 2
        inside = {**symbols, ("t",): (edges[:-1] + edges[1:]) / 2}
        return np.sum(_value(node.children[2], used, inside) * np.diff(edges))
    rules = _RULES | {"norm": symbols[spell(NORM)], "multiply": symbols[spell(PRODUCT)]}
    return rules[node.data](*(_value(child, used, symbols) for child in node.children))
