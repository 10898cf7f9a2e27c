"""Run an example as a notebook would, and say plainly what came of it."""

import ast
import io
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from lcc_lib import Ladder, derive

LONGEST = 10_000  # characters that are shown of any text


class _Printed(io.StringIO):
    """A loop that prints for ever must not fill the memory."""

    def write(self, text: str) -> int:
        super().write(text[: max(LONGEST + 1 - self.tell(), 0)])
        return len(text)


def run(parts: list[tuple[str, str]]) -> dict[str, str]:
    """Each part is a name and its code. Of what comes back, only the ladder is HTML."""
    names, printed = {"np": np, "derive": derive}, _Printed()
    value, problem = None, ""
    with redirect_stdout(printed), redirect_stderr(printed):
        try:
            for name, code in parts:
                value = _last_value(code, name, names)
            if not isinstance(value, Ladder | None):
                print(repr(value))
        except BaseException as error:  # even exit() must not end the interpreter
            value, problem = getattr(error, "ladder", None), _in_words(error, dict(parts))
    return {
        "printed": _cut(printed.getvalue()),
        "problem": _cut(problem),
        "ladder": Ladder._repr_html_(value) if isinstance(value, Ladder) else "",
    }


def _last_value(code: str, name: str, names: dict[str, Any]) -> object:
    tree = ast.parse(code, name)
    match tree.body:
        case [*body, ast.Expr(value=last)]:
            exec(compile(ast.Module(body, []), name, "exec"), names)
            return eval(compile(ast.Expression(last), name, "eval"), names)
    exec(compile(tree, name, "exec"), names)
    return None


def _in_words(error: BaseException, parts: dict[str, str]) -> str:
    if getattr(error, "ladder", None):  # which shows the rest
        return f"In the ladder, {str(error).splitlines()[0]}"
    if isinstance(error, ModuleNotFoundError):
        return "Only numpy, derive and the standard library run here. The notebooks have the rest."
    places = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError):
        places, message = [(error.filename or "", error.lineno)], error.msg
        message += "; retype it with a plain key" * message.startswith("invalid character")
    kind = "ValueError" if isinstance(error, ValueError) else type(error).__name__
    own = [f", at line {line} of {name}" for name, line in places if name in parts]
    return ": ".join(filter(None, [kind + "".join(own[-1:]), message]))


def _cut(text: str) -> str:
    return text[:LONGEST] + "…" * (len(text) > LONGEST)
