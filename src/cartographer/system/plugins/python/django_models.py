"""Says which model a Django query returns, and which one a foreign key holds."""

from cartographer.records.expressions import (
    Attribute,
    Container,
    Expression,
    Name,
    Receiver,
    Result,
    Text,
    Tuple,
    Typed,
    last_name,
)
from cartographer.records.facts import NO_SCOPE, Class, Facts, Site

_ONE_ROW = frozenset({"get", "first", "last", "latest", "earliest", "create"})
_ROW_AND_FLAG = frozenset({"get_or_create", "update_or_create"})
_ROWS = frozenset(
    {"all", "filter", "exclude", "order_by", "distinct", "annotate", "only", "defer", "using"}
    | {"select_related", "prefetch_related", "select_for_update", "iterator", "reverse"}
)
_KEYS = frozenset({"ForeignKey", "OneToOneField"})
_QUERIES = _ROWS | _ONE_ROW | _ROW_AND_FLAG
# The asynchronous form of each method has an `a` in front.
_METHODS = {f"a{name}": name for name in _QUERIES} | {name: name for name in _QUERIES}
_DESCRIBED = frozenset({*_METHODS, *_KEYS, "get_object_or_404", "get_object"})
_LONGEST_CHAIN = 20


def amend(path: str, facts: Facts) -> None:
    for site in facts.sites:
        is_known = site.kind == "call" and last_name(site.callee) in _DESCRIBED
        if is_known and (returned := _returned(facts, site)):
            site.also_returns = returned


def model_of(facts: Facts, query: Expression | None) -> Expression | None:
    """The `Post` of `Post.objects.filter(...).order_by(...)`, also through local variables."""
    for _ in range(_LONGEST_CHAIN):
        if type(query) is Attribute:
            return query.of if query.name == "objects" else None
        if type(query) is Name:
            query = _first_value(facts, query)
        elif type(query) is Result and type(callee := facts.sites[query.site].callee) is Attribute:
            query = callee.of if callee.name in _ROWS else None
        else:
            break
    return None


def _first_value(facts: Facts, name: Name) -> Expression | None:
    scope = facts.scopes[name.scope]
    while name.name not in scope.variables and scope.parent != NO_SCOPE:
        scope = facts.scopes[scope.parent]
    variable = scope.variables.get(name.name)
    return variable.values[0] if variable and variable.values else None


def _returned(facts: Facts, site: Site) -> Expression | None:
    name, given = last_name(site.callee), next(iter(site.arguments), None)
    if name in _KEYS:
        return _related(facts, site, given or (site.keywords or {}).get("to"))
    if name == "get_object_or_404":
        return Typed(model_of(facts, given) or given)
    if name == "get_object" and type(site.callee) is Attribute:
        return _shown_by(facts, site.callee.of)
    method = _METHODS.get(name)
    if method is None or type(site.callee) is not Attribute:
        return None
    model = model_of(facts, site.callee.of)
    if model is None:
        return None
    if method in _ROWS:
        return Container("Iterable", (Typed(model),))
    return Typed(model) if method in _ONE_ROW else Tuple((Typed(model), None))


def _shown_by(facts: Facts, view: Expression | None) -> Expression | None:
    """A row of the model that a generic view names, or queries."""
    members = facts.scopes[view.scope].variables if type(view) is Receiver else {}
    named, query = (
        members[key].values[:1] if key in members else [] for key in ("model", "queryset")
    )
    models = filter(None, (*named, *(model_of(facts, each) for each in query)))
    return next(map(Typed, models), None)


def _related(facts: Facts, site: Site, model: Expression | None) -> Expression | None:
    if type(model) is not Text:
        return Typed(model)
    if model.text == "self":
        return Receiver(site.scope) if type(facts.scopes[site.scope]) is Class else None
    return Typed(Name(model.text.rpartition(".")[2], 0))
