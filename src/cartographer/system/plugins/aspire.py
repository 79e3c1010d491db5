"""An Aspire host's resources as deployments: see https://aspire.dev/get-started/app-host/."""

from collections import defaultdict
from functools import partial

from cartographer.frameworks.rules import Framework
from cartographer.records.deployment import Deployment
from cartographer.records.expressions import plain_name
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader
from cartographer.system.terms import Call, Term

_LONGEST_CHAIN = 40
# The arguments that say where a resource is built from: `AddProject<Projects.Web_Api>("api")`,
# or `AddNpmApp("web", "../web")`.
_SOURCE = "${@type_argument.@name|1}"


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    marked = defaultdict(list)
    for rule, match in reader.confirmed(framework.mark):
        if match.term.call:
            marked[rule.name].append(match.term.call)
    names = {
        call: name
        for call in (*marked["program"], *marked["container"])
        for name in reader.texts(call.term, "${0}")[:1]
    }
    used = defaultdict(list)
    for call in marked["reference"]:
        for user, other in reader.each(partial(_reference, reader, names, call.term)):
            used[user].append(other)
    for call, name in names.items():
        is_program = call in marked["program"]
        # `AddRedis` runs the image of that name, and `AddContainer` is given one.
        image = "${1}" if plain_name(call.site.callee) == "AddContainer" else "${@name:after(Add)}"
        stated = reader.texts(call.term, _SOURCE if is_program else image)[0]
        deployment = Deployment(
            "aspire",
            name,
            call.unit.path,
            call.site.line,
            project=stated if is_program else "",
            image="" if is_program else stated.lower(),
            depends_on=tuple(dict.fromkeys(used[name])),
            optional=call.site.guard != "always",
        )
        findings.deployments.append(deployment)


def _reference(reader: Reader, names: dict[Call, str], call: Term) -> tuple[str, str] | None:
    """The resource that a call configures, and the one that its last argument belongs to."""
    user, other = (_resource(reader, names, reader.pick(call, p)) for p in ("@receiver", "-1"))
    return (user, other) if user and other and user != other else None


def _resource(reader: Reader, names: dict[Call, str], term: Term | None) -> str:
    """The resource at the start of a chain of calls."""
    for _ in range(_LONGEST_CHAIN):
        term = term and reader.evaluator.origin(term, enter_calls=False)
        if term is None or term.call is None:
            break
        if term.call in names:
            return names[term.call]
        term = reader.pick(term, "@receiver")
    return ""
