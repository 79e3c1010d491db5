"""Adds to a file's facts what Rails' macros declare, and what its queries return."""

from inflection import camelize, singularize

from cartographer.records.expressions import (
    ANY_POSITION,
    Attribute,
    ClassOf,
    Container,
    Defined,
    Expression,
    Imported,
    Name,
    Part,
    Receiver,
    Result,
    Text,
    Typed,
    plain_name,
)
from cartographer.records.facts import (
    BLOCK,
    Class,
    Facts,
    Function,
    ImportFact,
    Namespace,
    Scope,
    Site,
    Variable,
)
from cartographer.records.keys import constant_key, method_key

_ONE_ROW = frozenset(
    {"find", "find_by", "find_by!", "find_by_id", "first", "last", "create", "create!"}
    | {"find_or_create_by", "find_or_create_by!", "find_or_initialize_by", "find_sole_by"}
    | {"first!", "take!", "sole", "build", "first_or_create", "first_or_initialize"}
)
_MANY_ROWS = frozenset(
    {"all", "where", "order", "includes", "joins", "preload", "limit"}
    | {"reorder", "left_joins", "eager_load", "distinct", "offset", "unscoped", "lock"}
)
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
# Their blocks are more of the class's body.
_CLASS_BLOCKS = ("included", "prepended", "with_options", "concerning")
_CALLBACKS = ("before_", "after_", "around_", "prepend_before_", "append_before_")
# The options of a callback or a validation that name a method.
_METHOD_OPTIONS = ("if", "unless", "with")


def amend(path: str, facts: Facts) -> None:
    for site in list(facts.sites):
        if site.kind != "call" or type(site.callee) is not Attribute:
            continue
        name, owner = plain_name(site.callee), site.callee.of
        owner = owner.of if type(owner) is ClassOf else owner
        if type(owner) is ClassOf and type(owner.of) is Receiver and name == "delegate":
            _Macro(facts, site, owner.of).delegate(on_class=True)
        if type(owner) is Receiver and _is_in_body(facts, site.scope, owner):
            _Macro(facts, site, owner).apply(name)
        elif owner and (name in _ONE_ROW or name in _MANY_ROWS):
            is_model = site.callee.name == method_key(name)
            row = Typed(owner) if is_model else Part(owner, ANY_POSITION)
            site.also_returns = row if name in _ONE_ROW else _rows(row)
    for scope in facts.scopes:
        if (
            type(scope) is Class
            and not scope.bases
            and full_name(facts, scope) == "ActiveRecord::Base"
        ):
            # The application only reopens this class.
            scope.bases = [Name("ActiveRecord.Base", 0)]


class _Macro:
    """A call in a class's body."""

    def __init__(self, facts: Facts, site: Site, owner: Receiver) -> None:
        self._facts, self._site, self._owner = facts, site, owner
        self._options = site.keywords or {}
        self._names = [each.text for each in site.arguments if type(each) is Text]
        self._members = facts.scopes[owner.scope].variables

    def apply(self, macro: str) -> None:
        last = self._site.arguments[-1] if self._site.arguments else None
        if macro in _ASSOCIATIONS and self._names and "polymorphic" not in self._options:
            self._association(self._names[0], is_many=macro.endswith("many"))
        elif macro == "scope" and self._names and type(last) is Defined:
            self._scope(self._names[0], last)
        elif macro == "delegate":
            self.delegate(on_class=False)
        elif macro == "class_methods" and type(block := self._options.get(BLOCK)) is Defined:
            self._run_on_class(block)
        elif macro in _CLASS_BLOCKS and type(block := self._options.get(BLOCK)) is Defined:
            self._run_on_class(block, with_nested_code=False)
        elif macro.startswith(_CALLBACKS) or macro in ("validate", "setup", "teardown"):
            self._hand_over(macro, self._names)
        elif macro.startswith("validates") or macro == "rescue_from":
            self._hand_over(macro, [])

    def delegate(self, *, on_class: bool) -> None:
        target, key = self._option("to"), method_key if on_class else str
        if not target or "prefix" in self._options:
            return
        holder: Expression = Attribute(self._owner, key(target))
        if not target.startswith("@"):
            holder = self._call(holder, [])
        for name in self._names:
            self._add(key(name), Attribute(holder, name))

    def _association(self, name: str, *, is_many: bool) -> None:
        named = self._option("source") or name
        stated = self._option("class_name") or self._option("source_type")
        model = stated or camelize(singularize(named) if is_many else named)
        row = Typed(self._constant(model))
        # It has no source of its own, so it has no name and is no symbol.
        line = self._site.line
        returns = Variable([_rows(row) if is_many else row])
        self._facts.scopes.append(Function(self._owner.scope, {}, "", line, line, returns=returns))
        self._add(name, Defined(len(self._facts.scopes) - 1))

    def _scope(self, name: str, body: Defined) -> None:
        query = self._facts.scopes[body.scope]
        if type(query) is Function:
            query.name, query.kind = name, "static"
            query.returns.values.append(_rows(self._owner))
            self._run_on_class(body)
            self._add(method_key(name), body)
            # Otherwise the class would seem to hand the new method to `scope`.
            self._site.arguments.pop()

    def _hand_over(self, macro: str, names: list[str]) -> None:
        """Rails will call the methods that these symbols name."""
        if methods := [*names, *filter(None, map(self._option, _METHOD_OPTIONS))]:
            self._call(Name(macro, 0), [Attribute(self._owner, name) for name in methods])

    def _run_on_class(self, code: Defined, *, with_nested_code: bool = True) -> None:
        """The lowering takes `self` in a macro's code for an instance. Here it is the class."""
        for site in self._facts.sites:
            callee = site.callee
            is_own = type(callee) is Attribute and callee.of == self._owner
            is_nested = with_nested_code and _is_inside(self._facts, site.scope, code.scope)
            if is_own and (is_nested or site.scope == code.scope):
                site.callee = Attribute(ClassOf(self._owner), method_key(plain_name(callee)))

    def _constant(self, path: str) -> Imported:
        """Active Record looks for a model in each module around the class."""
        words = full_name(self._facts, self._facts.scopes[self._owner.scope]).split("::")
        places = ["::".join(words[:end]) for end in range(len(words), 0, -1)]
        module = constant_key(path.removeprefix("::"), () if path.startswith("::") else places)
        self._facts.imports.append(ImportFact(module, path.rpartition("::")[2], self._site.line))
        return Imported(len(self._facts.imports) - 1)

    def _call(self, callee: Expression, arguments: list[Expression | None]) -> Result:
        self._facts.sites.append(Site(callee, arguments, self._site.line, self._site.scope))
        return Result(len(self._facts.sites) - 1)

    def _add(self, key: str, value: Expression) -> None:
        self._members.setdefault(key, Variable([])).values.append(value)

    def _option(self, key: str) -> str:
        value = self._options.get(key)
        return value.text if type(value) is Text else ""


def _rows(row: Expression) -> Container:
    return Container("Array", (row,))


def _is_in_body(facts: Facts, index: int, owner: Receiver) -> bool:
    """Whether a scope is a class's body, or a block there such as that of `included`."""
    while index > owner.scope:
        scope = facts.scopes[index]
        if type(scope) is Function and scope.name:
            return False
        index = scope.parent
    return True


def _is_inside(facts: Facts, index: int, outer: int) -> bool:
    while index > outer:
        index = facts.scopes[index].parent
    return index == outer


def full_name(facts: Facts, cls: Scope) -> str:
    namespace = facts.scopes[cls.parent]
    return (namespace.shared or "") if type(namespace) is Namespace else ""
