"""Reads the arguments of a setup.py without running it."""

import ast
import warnings
from functools import reduce

from cartographer.manifests.formats import Table
from cartographer.manifests.reader import list_at, table_at

# Real lists and strings are far shorter. Repeated `a = a + a` would otherwise exhaust memory.
_LONGEST_SUM = 100_000
_PACKAGE_FINDERS = ("find_packages", "find_namespace_packages")


def setup_arguments(source: str) -> Table:
    """The keywords given to `setup()`, with None for each value that only running would tell.

    A call of `find_packages` becomes `{"find": its arguments}`, as pyproject.toml writes it.
    """
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(source)
    script = _Script(ast.get_docstring(module))
    script.visit(module)
    return script.arguments


class _Script(ast.NodeVisitor):
    """Follows assignments in source order, taking every branch and entering every function."""

    def __init__(self, docstring: str | None) -> None:
        self.arguments: Table = {}
        self._names: Table = {"__doc__": docstring}

    def visit_Assign(self, node: ast.Assign) -> None:
        for target in node.targets:
            self._assign(target, self._value(node.value))
        self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._assign(node.target, self._value(node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if total := _sum(self._value(node.target), self._value(node.value)):
            self._assign(node.target, total)

    def visit_Call(self, node: ast.Call) -> None:
        match node.func:
            case ast.Name("setup") | ast.Attribute(attr="setup"):
                self.arguments |= self._keywords(node)
            case ast.Attribute(owner, "update"):
                table_at(self._value(owner)).update(self._keywords(node))
            case ast.Attribute(owner, "append") if node.args:
                list_at(self._value(owner)).append(self._value(node.args[0]))

    def _assign(self, target: ast.expr, value: object) -> None:
        match target:
            case ast.Name(name):
                self._names[name] = value
            case ast.Subscript(owner, ast.Constant(str(key))):
                table_at(self._value(owner))[key] = value

    def _value(self, node: ast.expr | None) -> object:
        match node:
            case ast.Constant(value) | ast.FormattedValue(ast.Constant(value)):
                return value
            case ast.Name(name) | ast.FormattedValue(ast.Name(name)):
                return self._names.get(name)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [self._value(item) for item in items]
            case ast.Dict():
                return self._table(node)
            case ast.Subscript(owner, ast.Constant(str(key))):
                return table_at(self._value(owner)).get(key)
            case ast.BinOp(left, ast.Add(), right):
                return _sum(self._value(left), self._value(right))
            case ast.JoinedStr(parts):
                return reduce(_sum, map(self._value, parts)) if parts else ""
            case ast.Call():
                return self._result(node)
        return None

    def _table(self, node: ast.Dict) -> Table:
        table: Table = {}
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                table |= table_at(self._value(value))
            elif isinstance(name := self._value(key), str):
                table[name] = self._value(value)
        return table

    def _result(self, call: ast.Call) -> object:
        match call.func:
            case ast.Name("dict"):
                return self._keywords(call)
            case ast.Name(name) | ast.Attribute(attr=name) if name in _PACKAGE_FINDERS:
                positional = zip(("where", "exclude", "include"), call.args, strict=False)
                named = [(keyword.arg, keyword.value) for keyword in call.keywords]
                return {"find": {key: self._value(node) for key, node in [*positional, *named]}}
        return None

    def _keywords(self, call: ast.Call) -> Table:
        """The table that `dict` would make of a call's arguments."""
        table = dict(table_at(self._value(call.args[0]))) if call.args else {}
        for keyword in call.keywords:
            value = self._value(keyword.value)
            table |= {keyword.arg: value} if keyword.arg else table_at(value)
        return table


def _sum(left: object, right: object) -> object:
    if isinstance(left, str) and isinstance(right, str):
        return (left + right)[:_LONGEST_SUM]
    if isinstance(left, list) or isinstance(right, list):
        return (list_at(left) + list_at(right))[:_LONGEST_SUM]
    return None
