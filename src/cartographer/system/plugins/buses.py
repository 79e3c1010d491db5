"""A project's own event bus or job queue, recognised only by the usual names of its methods.

Marks named `event` and `queue` select the calls that send, `listener` those that register, and
`deferred` the methods that enqueue their own function. A message is known by its class, or else by
its name. Such calls are many, so each is first judged by how it is written.
"""

import re
from collections.abc import Iterator
from functools import partial
from posixpath import dirname
from typing import Literal, NamedTuple

from cartographer.frameworks.rules import RECEIVER, Framework
from cartographer.linking.values import ClassValue, FunctionValue, Unit
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN, Endpoint, Via, identity
from cartographer.records.expressions import Expression, plain_name
from cartographer.records.facts import Class, Function, Mention
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader
from cartographer.system.terms import Call, Node, Term, arguments_of, term_of

_MESSAGE = re.compile(r"(event|command|cmd|quer(y|ie)|message|msg|notification)s?$", re.IGNORECASE)
# These folders hold a feature's classes of every kind, and not only its messages.
_FEATURE = re.compile(r"(message|notification|worker)s?$", re.IGNORECASE)
_NO_MESSAGE = re.compile(r"(Resource|Dto|DTO|Model|Result|Response|Options|Service|Context)$")
_JOB = re.compile(r"(task|job|worker)s?$", re.IGNORECASE)
_RUNS = (
    "{perform,run,execute,handle,process}",
    "{Perform,Run,Execute,Handle,Process,Work}{,Async}",
)
_HANDLES = re.compile(
    r"(?i:handle|process|consume|receive|listen|collect|subscribe|dispatch|perform|execute)"
    r"|^[Oo]n([A-Z_]|$)|^(?i:run|work)"
)
# Such a function only looks at a message, even if no call of it is found.
_INSPECTS = re.compile(
    r"(?i:can|is|has|should|to|from|get|format|build|map|convert|equals)(?![a-z])"
)
_BUS = re.compile(r"(bus|hub|emitter|events|dispatcher|broker|pubsub|queue|jobs)$", re.IGNORECASE)
# A lone word, such as `change`, is the name of too many things.
_COMPOUND = re.compile(r"[a-z][A-Z]|\w[.:_/-]+\w")
_TOPIC = re.compile(r"[A-Za-z][\w.:/-]*")
_NAMING_FIELDS = ("name", "Name", "type", "Type", "event", "Event", "topic", "Topic", "job", "id")
_HANDLER = "-1.handler|-1.run|-1.process|-1"
# A context or a size may come before the message.
_LEADING = 2


class _Place(NamedTuple):
    symbol: str
    file: str
    line: int


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    bus = _Bus(reader, framework, findings)
    for via in ("queue", "event"):
        for call in reader.marked(framework, via):
            bus.add_sender(call, via)
    for call in reader.marked(framework, "deferred"):
        bus.add_deferred(call)
    for call in reader.marked(framework, "listener"):
        bus.add_listener(call)
    bus.add_discerning_handlers()
    bus.add_defined_jobs()


class _Bus:
    def __init__(self, reader: Reader, framework: Framework, findings: Findings) -> None:
        self._reader, self._program = reader, reader.program
        self._framework, self._endpoints = framework.name, findings.endpoints
        known = [each for each in findings.endpoints if not each.tentative]
        self._served = {each.key: each.via for each in known if each.side == "serves"}
        # No guess is needed where a rule has found the other end, or knows more than a name.
        self._settled = {
            (each.file, each.line)
            for each in known
            if (each.via != "queue" and each.key.endswith("⟩"))
            or (each.side == "uses" and each.key in self._served)
        }
        self._jobs: set[str] = set()  # The names that are enqueued.
        self._classes: dict[ClassValue, set[str]] = {}  # Each with the symbols that send it.
        # The keys that go by each constant's name, each with the files that send it.
        self._constants: dict[str, dict[str, set[str]]] = {}

    def add_sender(self, term: Term, via: Via) -> None:
        place = self._open_place(term)
        if place is None:
            return
        for cls in self._messages(term, via):
            self._add_typed(cls, place, via)
        for key, constant in self._names(term)[:1]:
            self._add(via, "uses", key, place)
            if via == "queue":
                self._jobs.add(key)
            if constant:
                self._constants.setdefault(constant, {}).setdefault(key, set()).add(place.file)

    def add_deferred(self, term: Term) -> None:
        reader, place = self._reader, self._open_place(term)
        for job in reader.each(lambda: reader.handler(term, RECEIVER)) if place else ():
            if place and type(job) is FunctionValue and job.definition.decorators:
                key = identity(job.definition.name, symbol := self._program.symbol_of(job))
                self._add("queue", "uses", key, place)
                self._add(
                    "queue", "serves", key, _Place(symbol, job.unit.path, job.definition.line)
                )

    def add_listener(self, term: Term) -> None:
        reader, place = self._reader, self._open_place(term)
        names = self._names(term) if place else []
        if not (place and names and term.call):
            return
        handlers = reader.each(lambda: reader.handler(term, _HANDLER))
        symbols = [self._program.symbol_of(h) for h in handlers if type(h) is FunctionValue]
        # A decorator is on its handler, and a subscription may be read where it is made.
        is_own_handler = self._program.decorated_by(term.call) or "ubscribe" in _called(term)
        for symbol in symbols or ([place.symbol] if is_own_handler else []):
            self._add("event", "serves", names[0][0], place._replace(symbol=symbol))

    def add_discerning_handlers(self) -> None:
        """The functions that take a message's class as a parameter, or test for a class or name."""
        names = {cls.definition.name for cls in self._classes} | self._constants.keys()
        for unit in self._program.own_units if names else ():
            for mention in unit.facts.mentions:
                if getattr(mention.expression, "name", "") in names:
                    symbol = self._program.symbols.around(unit, mention.scope)
                    for key in self._discerned(unit, mention, symbol):
                        self._add("event", "serves", key, _Place(symbol, unit.path, mention.line))

    def add_defined_jobs(self) -> None:
        """The objects that hold a job's name beside its function."""
        reader = self._reader
        for cls in self._program.names.definitions.classes if self._jobs else ():
            fields = cls.definition.variables
            if cls.definition.kind == "object" and ("handler" in fields or "run" in fields):
                term = term_of(cls)
                for key in sorted(self._jobs.intersection(map(self._key, _naming(term)))):
                    for handler in reader.each(partial(reader.handler, term, "handler|run")):
                        where = (self._program.symbol_of(handler), cls.unit.path)
                        self._add("queue", "serves", key, _Place(*where, cls.definition.line))

    def _open_place(self, term: Term) -> _Place | None:
        place = _Place(*self._program.place_of(term.call)) if term.call else None
        return place if place and place[1:] not in self._settled else None

    def _add(self, via: Via, side: Literal["uses", "serves"], key: str, place: _Place) -> None:
        found = Endpoint(via, side, key, *place, framework=self._framework, tentative=True)
        self._endpoints.append(found)

    # By class

    def _messages(self, term: Term, via: Via) -> Iterator[ClassValue]:
        call, program = term.call, self._program
        assert call is not None
        site = call.site
        given = [*site.arguments, *(site.type_arguments or ())[:1]]
        for each in given:
            is_object = type(each) in (form.Result, form.Name, form.Attribute, form.Typed)
            classes = program.classes(term.at(each)) if is_object else []
            if len(classes) == 1 and self._is_named_as(cls := classes[0], _MESSAGE, _JOB):
                # What takes only this kind of message is no bus, unless the message is a job.
                callees = (each.function for each in program.invocations(call) if each.function)
                if self._runners(cls) or not any(self._takes(each, cls) for each in callees):
                    yield cls
        # A job may enqueue itself, as in `new Cleanup().schedule()`.
        owner = site.callee.of if type(site.callee) is form.Attribute else None
        if via == "queue" and type(owner) in (form.Result, form.Name):
            classes = program.classes(term.at(owner))
            yield from (cls for cls in classes[:1] if not classes[1:] and self._runners(cls))

    def _is_named_as(self, cls: ClassValue, *patterns: re.Pattern[str]) -> bool:
        names = [each.definition.name for each in self._program.names.lineage(cls)]
        folder = dirname(cls.unit.path)
        names += [] if _FEATURE.search(folder) or _NO_MESSAGE.search(names[0]) else [folder]
        is_class = cls.identifier and not cls.is_interface and not cls.definition.abstract
        return bool(is_class) and any(each.search(name) for each in patterns for name in names)

    def _runners(self, cls: ClassValue) -> list[FunctionValue]:
        methods = self._program.methods(cls, _RUNS) if self._is_named_as(cls, _JOB) else ()
        functions = [each.defined for each in methods if type(each.defined) is FunctionValue]
        # A base class's `run` often only wraps the method that each job defines.
        return [each for each in functions if each.unit is cls.unit and each.identifier]

    def _add_typed(self, cls: ClassValue, place: _Place, via: Via) -> None:
        key = _key_of(cls)
        if key in self._served:
            self._endpoints.append(Endpoint(self._served[key], "uses", key, *place))
            return
        self._add("queue" if self._is_named_as(cls, _JOB) else via, "uses", key, place)
        runners = self._runners(cls)
        for each in runners[:1]:
            where = _Place(self._program.symbol_of(each), each.unit.path, each.definition.line)
            self._add("queue", "serves", key, where)
        if not runners:
            self._classes.setdefault(cls, set()).add(place.symbol)

    # By name

    def _names(self, term: Term) -> list[tuple[str, str]]:
        """The key that a call gives its message, with the name of the constant that holds it."""
        callee = term.site.callee if term.site else None
        owner = plain_name(callee.of) if type(callee) is form.Attribute else ""
        if "socket" in owner.lower():
            return []  # Both sides use the same names, so only a rule can tell who listens.
        for argument in arguments_of(term)[:_LEADING]:
            for written in _naming(argument):
                key, is_constant = self._key(written), type(written.node) is not form.Text
                if key and (is_constant or _COMPOUND.search(key) or _BUS.search(owner)):
                    return [(key, getattr(written.node, "name", ""))]
        return []

    def _key(self, term: Term) -> str:
        """A literal's text or a constant's. A constant that is a number stands for itself."""
        if type(term.node) is form.Text:
            return term.node.text if _TOPIC.fullmatch(term.node.text) else ""
        node = term.node
        if not isinstance(node, (form.Name, form.Attribute)) or not self._is_constant(term, node):
            return ""
        texts = self._reader.each(lambda: self._reader.evaluator.text(term))
        if len(texts) == 1 and UNKNOWN not in texts[0] and _TOPIC.fullmatch(texts[0]):
            return texts[0]
        slots = self._program.slots(term)
        return identity(node.name, slots[0].unit.path) if slots else ""

    def _is_constant(self, term: Term, node: form.Name | form.Attribute) -> bool:
        """Some languages give an object's fields capitals too."""
        names = self._program.names
        if not node.name[:1].isupper() or self._named_classes(term.unit, node):
            return False
        if node.name.isupper():
            return True
        if isinstance(node, form.Attribute):
            return plain_name(node.of)[:1].isupper() or bool(names.meanings(term.unit, node))
        return type(names.lookup(term.unit, node)) is tuple

    def _named_classes(self, unit: Unit, node: Expression) -> list[ClassValue]:
        return [v for v in self._program.names.resolve(unit, node) if type(v) is ClassValue]

    # Handlers that tell messages apart themselves

    def _discerned(self, unit: Unit, mention: Mention, symbol: str) -> Iterator[str]:
        term = Term(unit, mention.expression)
        around = list(self._program.enclosing(unit, mention.scope))
        function = next((each for each in around if type(each) is FunctionValue), None)
        if function is None:
            return
        named = self._named_classes(unit, mention.expression)
        classes = [each for each in named if each in self._classes]
        for cls in classes:
            if cls in around or symbol in self._classes[cls]:
                return
            if self._takes(function, cls):
                definition = function.definition
                is_body = definition.kind != "constructor" and not definition.abstract
                is_idle = not _INSPECTS.match(definition.name) and not self._is_called(function)
                if is_body and (self._handles(function) or is_idle):
                    yield _key_of(cls)
                return
        if classes and any(self._takes(function, other) for other in self._classes):
            return  # It handles one other class, so it has nothing to tell apart.
        sent = self._constants.get(plain_name(mention.expression), {})
        keys = {*map(_key_of, classes)} or {key for key in sent if unit.path not in sent[key]}
        is_handler = any(type(each) is FunctionValue and self._handles(each) for each in around)
        if keys and is_handler and not _is_passed_on(unit, mention.expression):
            yield from keys if classes else {self._key(term)} & keys

    def _takes(self, function: FunctionValue, cls: ClassValue) -> bool:
        definition = function.definition
        declared = (definition.variables[each.name].declared for each in definition.parameters)
        return any(plain_name(each) == cls.definition.name for each in declared)

    def _handles(self, function: FunctionValue) -> bool:
        """By its own name, or by that of the call to which it is given."""
        call = self._program.call_taking(function)
        return bool(_HANDLES.search(_called(call.term) if call else function.definition.name))

    def _is_called(self, function: FunctionValue) -> bool:
        callers: list[Call] = [call for call, _ in self._program.callers.get(function, ())]
        return any(_called(call.term) == function.definition.name for call in callers)


def _key_of(cls: ClassValue) -> str:
    return identity(cls.definition.name, cls.identifier or "")


def _called(term: Term) -> str:
    return plain_name(term.site.callee) if term.site else ""


def _naming(argument: Term) -> list[Term]:
    """What may name a message: the argument, or a field of the object that is written there."""
    node, site = argument.node, argument.site
    values: list[Node] = [node]
    if site and site.kind == "new":
        values = [*map((site.keywords or {}).get, _NAMING_FIELDS)]
        values += site.arguments[:1] if _called(argument).endswith("Event") else ()
    elif (
        type(node) is form.Defined
        and type(scope := argument.unit.facts.scopes[node.scope]) is Class
    ):
        fields = filter(None, map(scope.variables.get, _NAMING_FIELDS))
        values = [value for field in fields for value in field.values[:1]]
    return [argument.at(value) for value in values if value is not None]


def _is_passed_on(unit: Unit, expression: Expression) -> bool:
    """Facts hold no comparisons, so what is neither called, given nor stored is being compared."""
    held: list[Expression | None] = [store.value for store in unit.facts.stores]
    for site in unit.facts.sites:
        owner = site.callee.of if type(site.callee) is form.Attribute else None
        held += (site.callee, owner, *site.arguments, *(site.keywords or {}).values())
    for scope in unit.facts.scopes:
        held += (value for variable in scope.variables.values() for value in variable.values)
        held += scope.returns.values if type(scope) is Function else ()
    held += [option for each in held if type(each) is form.Either for option in each.options]
    held += [item for each in held if type(each) is form.Collection for item in each.items]
    return expression in held
