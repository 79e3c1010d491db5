"""Rust's calls, struct literals and macro invocations."""

import re

from tree_sitter import Node

from cartographer.languages.lowering import lowers
from cartographer.languages.rust.frameworks import ROUTE_VERBS, ROUTER_MAKERS
from cartographer.languages.rust.items import Items
from cartographer.languages.rust.paths import TRANSPARENT, is_function_name
from cartographer.languages.rust.patterns import is_variant
from cartographer.languages.syntax import parse, parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Container,
    Expression,
    Receiver,
    Result,
    Text,
    Typed,
    either,
    last_name,
)
from cartographer.records.facts import Definition, Function

# Functions that are usually derived, and so have no definition to state what they return.
_COPIES = ("clone()", "to_owned()")
_MAKERS = {"default": 0, "from": 1, "parse": 0, "parse_from": 1}  # With their argument counts.
# The bodies of these macros are not code that runs here.
_QUOTING_MACROS = frozenset(("quote", "quote_spanned", "parse_quote", "stringify", "cfg"))
# These have the value of their body. Rocket's `routes!` stands for each function that it lists.
_LISTING_MACROS = ("vec", "routes")
_FAILING_MACROS = frozenset(("panic", "unreachable", "bail", "anyhow", "format_err"))
# A macro's body is parsed only if it may hold a call or an item.
_MAY_HOLD_CODE = re.compile(r"[\w>]\(|\b(?:mod|use|struct|enum|static|impl) ")


class Calls(Items):
    def __init__(self) -> None:
        super().__init__()
        self._routers: set[Result] = set()

    def value_at(self, steps: list[str], node: Node) -> Expression | None:
        """The function, constant, unit struct or variant that a path stands for."""
        if is_variant(steps):
            return Typed(self.named(steps[:-1], node))
        if is_function_name(steps[-1]):
            return self.named([*steps[:-1], f"{steps[-1]}()"], node)
        found = self.named(steps, node)
        return found if steps[-1].isupper() else Typed(found, None if steps[1:] else found)

    @lowers("call_expression")
    def _call(self, node: Node) -> Expression | None:
        children = node.children
        function, listed, types = children[0], children[-1], None
        if function.type == "generic_function":
            function, types = function.children[0], self.type_arguments(function)
        if function.type == "field_expression":
            made = self._method_call(function, listed)
        elif function.type in ("identifier", "scoped_identifier"):
            made = self._path_call(self.steps(function), listed)
        else:
            made = self.call(self.visit(function), self.visit_all(listed.named_children), listed)
        if types and type(made) is Result:
            self.site(made).type_arguments = types
        return made

    def _method_call(self, function: Node, listed: Node) -> Expression | None:
        children = function.children
        receiver = self.visit(children[0])
        callee = Attribute(receiver, f"{self.text(children[-1])}()")
        arguments = self.visit_all(listed.named_children)
        if callee.name == "route()" and arguments and (served := self._served(arguments[-1])):
            for verb, handler in served:
                result = self.call(callee, [*arguments[:-1], handler], listed)
                self.site(result).keywords = {"<verb>": Text(verb)}
        else:
            result = self.call(callee, arguments, listed)
        # A router's methods give it back, and a chain of them can be hundreds long.
        is_router = type(receiver) is Result and receiver in self._routers
        return receiver if is_router or callee.name in _COPIES else result

    def _served(self, chain: Expression | None) -> list[tuple[str, Expression | None]]:
        """Each verb and its handler in `get(list).post(create)` or `web::get().to(list)`."""
        found, handler = [], None
        while type(chain) is Result:
            site = self.site(chain)
            name = last_name(site.callee).removesuffix("()")
            handler = site.arguments[0] if site.arguments else handler
            if name in ROUTE_VERBS:
                found.append((name, handler))
            chain = site.callee.of if type(site.callee) is Attribute else None
        return found[::-1]

    def _path_call(self, steps: list[str], listed: Node) -> Expression | None:
        *owner, name = steps
        if steps == ["Err"]:
            self.guarded(listed, "failure")
            return None
        arguments = self.visit_all(listed.named_children)
        if steps in (["Some"], ["Ok"]):
            kind = "Option" if name == "Some" else "Result"
            return Container(kind, tuple(arguments[:1])) if any(arguments) else None
        if is_variant(steps):
            return self.value_at(steps, listed)
        if not is_function_name(name):
            return self.call(self.path(steps, listed), arguments, listed, "new")
        if not owner:
            callee = self.visible.get(name) or self.path([f"{name}()"], listed)
            return self._note_router(steps, self.call(callee, arguments, listed))
        if owner[-1] in TRANSPARENT:
            return next(iter(arguments), None)
        if owner[0] in ("crate", "super"):
            self.depend_on(owner, listed)
        holder = self.named(owner, listed)
        is_generic = type(holder) is Receiver or (
            owner[0] in self.visible and not is_function_name(owner[0])
        )
        callee = Attribute(ClassOf(Typed(holder)) if is_generic else holder, f"{name}()")
        result = self._note_router(steps, self.call(callee, arguments, listed))
        is_maker = _MAKERS.get(name) == len(arguments) and not is_function_name(owner[-1])
        return either(result, Typed(holder)) if is_maker else result

    def _note_router(self, steps: list[str], result: Result) -> Result:
        if "::".join(steps[-2:]) in ROUTER_MAKERS:
            self._routers.add(result)
        return result

    @lowers("struct_expression")
    def _struct(self, node: Node) -> Expression | None:
        fields: dict[str, Expression | None] = {}
        for field in parts(node.child_by_field_name("body")):
            if field.type == "field_initializer":
                fields[self.field_text(field, "field")] = self.field(field, "value")
            elif field.type == "shorthand_field_initializer":
                fields[self.text(field)] = self.visible.get(self.text(field))
            else:
                self.visit(field)
        steps = self.steps(node.child_by_field_name("name"))
        if is_variant(steps):
            return self.value_at(steps, node)
        made = self.call(self.path(steps, node), [], node, "new")
        self.site(made).keywords = fields
        return made

    # Macros

    @lowers("macro_invocation")
    def _macro(self, node: Node) -> Expression | None:
        """The grammar leaves a macro's body as tokens, so it is parsed again as code."""
        *crate, name = self.steps(node.child_by_field_name("macro"))
        if crate == ["sqlx"]:
            # Its macros run queries as its functions do.
            self.call(self.path([*crate, name], node), [], node)
        body = node.children[-1]
        code = self.text(body)
        if name in _QUOTING_MACROS or not (name in _LISTING_MACROS or _MAY_HOLD_CODE.search(code)):
            return None
        holds_items = type(self.scopes[self.scope]) is not Function
        code = code[1:-1].replace("static ref ", "static ") if holds_items else f"{code};"
        guard = "failure" if name in _FAILING_MACROS else self.guard
        facts = self.facts
        counts = len(facts.sites), len(facts.mentions), len(facts.imports), len(self.scopes)
        with self.reading(parse("rust", code.encode())) as statements:
            values = [self.guarded(each, guard) for each in statements]
        self._move_down(counts, body.start_point[0])
        value = next(iter(values), None) if name in _LISTING_MACROS else None
        return value.contents[0] if name == "routes" and type(value) is Container else value

    def _move_down(self, counts: tuple[int, int, int, int], rows: int) -> None:
        """Give the facts that were added since these counts their lines in the whole file."""
        sites, mentions, imports, scopes = counts
        for site in self.facts.sites[sites:]:
            site.line += rows
        for mention in self.facts.mentions[mentions:]:
            mention.line += rows
        for fact in self.facts.imports[imports:]:
            fact.line += rows
        for scope in self.scopes[scopes:]:
            if isinstance(scope, Definition):
                scope.line += rows
                scope.end_line += rows
