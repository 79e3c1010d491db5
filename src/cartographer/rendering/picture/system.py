"""Chooses what the picture of the system shows: clients, services, workers, queues and stores."""

from collections import defaultdict
from collections.abc import Iterator

from cartographer.records.map import MapData
from cartographer.records.operations import Need, Service
from cartographer.rendering.phrases import Phrases, language_name
from cartographer.rendering.picture.order import ARROWS_PER_BOX
from cartographer.rendering.picture.plan import Arrow, Node, Plan, layered
from cartographer.rendering.running import RunningPhrases
from cartographer.rendering.sequence import Message, Sequences
from cartographer.rendering.system import BROWSER, System, key_of, purpose_of, title_of

# More boxes than these cannot be taken in at a glance. The list of parts still has them all.
_MOST_SERVICES = 14
_MOST_OPTIONAL = 2  # Past this many, the optional needs share a box.
_MOST_NAMED = 5
_OPTIONAL = "optional"


def plan_system(data: MapData, system: System, phrases: Phrases, columns: int) -> Plan:
    sequence = Sequences(data, system, phrases).of(data.paths[0]) if data.paths else None
    messages = sequence.messages if sequence else []
    steps: dict[str, list[int]] = defaultdict(list)
    for message in messages:
        steps[message.target.key] += message.steps
    services = sorted(data.services, key=lambda each: key_of(each) not in steps)[:_MOST_SERVICES]
    services = [each for each in data.services if each in services]
    needs = [need for need in data.needs if any(need.kind in each.needs for each in services)]
    grouped = [need for need in needs if need.optional and key_of(need) not in steps]
    if len(grouped) <= _MOST_OPTIONAL:
        grouped = []

    nodes = [
        *_browser(system, services, phrases),
        *(_service(each, phrases) for each in services),
        *(_need(each, phrases) for each in needs if each not in grouped),
        *_group(grouped, phrases),
    ]
    nodes = [node._replace(steps=sorted(set(steps[node.key]))) for node in nodes]
    arrows = _chosen(nodes, list(_arrows(system, services, grouped, phrases)), messages)
    return layered(nodes, arrows, columns)


def _browser(system: System, services: list[Service], phrases: Phrases) -> Iterator[Node]:
    say = phrases.words.say
    if serving := [each for each in services if each in system.with_pages]:
        yield Node(BROWSER, say("Browser"), "client", key_of(serving[0]), say("its own pages"))


def _service(service: Service, phrases: Phrases) -> Node:
    words = [RunningPhrases(phrases.words).kind(service), language_name(service.language)]
    note = " · ".join(filter(None, words))
    return Node(key_of(service), service.name, service.kind, key_of(service), note)


def _need(need: Need, phrases: Phrases) -> Node:
    note = RunningPhrases(phrases.words).necessity(need)
    key, shape = key_of(need), purpose_of(need).shape
    return Node(key, title_of(need), shape, key, note, is_optional=need.optional)


def _group(needs: list[Need], phrases: Phrases) -> Iterator[Node]:
    if needs:
        title = phrases.words.say("Optional")
        note = phrases.at_most(list(map(title_of, needs)), _MOST_NAMED)
        yield Node(_OPTIONAL, title, "outside", "optional-needs", note, is_optional=True)


def _arrows(
    system: System, services: list[Service], grouped: list[Need], phrases: Phrases
) -> Iterator[tuple[Arrow, bool]]:
    """Each arrow, and whether the picture would be wrong without it."""

    def queues(service: Service) -> set[Need]:
        return {need for need in system.needs_of(service) if purpose_of(need).shape == "queue"}

    by_name = {service.name: service for service in services}
    for service in services:
        key = key_of(service)
        if service in system.with_pages:
            yield Arrow(BROWSER, key, label=phrases.protocols["http"]), True
        for other in (by_name[name] for name in service.uses if name in by_name):
            ways = [call.via for call in service.calls if call.service == other.name and call.via]
            # Where a broker is drawn, the arrows to it stand for the messages that it carries.
            is_brokered = ways == ["queue"] and bool(queues(service) & queues(other))
            label = ", ".join(phrases.protocols[via] for via in ways)
            yield Arrow(key, key_of(other), label=label), bool(ways) and not is_brokered
        for need in system.needs_of(service):
            if need in grouped:
                yield Arrow(key, _OPTIONAL), False
            else:
                yield Arrow(key, key_of(need), label=purpose_of(need).protocol), not need.optional


def _chosen(nodes: list[Node], found: list[tuple[Arrow, bool]], path: list[Message]) -> list[Arrow]:
    hops = {(message.source.key, message.target.key): message.verb for message in path}
    # The path may cross through code that belongs to no service, such as a generated client.
    keys, known = {node.key for node in nodes if node.shape != "store"}, {a[:2] for a, _ in found}
    found = found + [
        (Arrow(*hop, label=protocol), True)
        for hop, protocol in hops.items()
        if keys.issuperset(hop) and hop not in known
    ]
    is_vital = {
        arrow._replace(on_path=arrow[:2] in hops): vital or arrow[:2] in hops
        for arrow, vital in found
        if arrow.source != arrow.target
    }
    if len(is_vital) <= ARROWS_PER_BOX * len(nodes):
        return sorted(is_vital, key=lambda arrow: not arrow.on_path)
    chosen = [arrow for arrow, vital in is_vital.items() if vital]
    for node in nodes:
        if not any(node.key in arrow[:2] for arrow in chosen):
            chosen += [arrow for arrow in is_vital if node.key in arrow[:2]][:1]
    return sorted(chosen, key=lambda arrow: not arrow.on_path)
