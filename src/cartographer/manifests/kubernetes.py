"""Kubernetes workloads: see https://kubernetes.io/docs/concepts/workloads/."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from cartographer.manifests import shell
from cartographer.manifests.formats import parse_yaml_documents
from cartographer.manifests.reader import list_at, table_at, text_at, texts_at
from cartographer.records.deployment import Deployment, EnvironmentVariable
from cartographer.records.files import AUXILIARY, Tree

_WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet")
# Manifests have no name of their own, and most YAML files are something else.
_HINTS = ("k8s", "kube", "kustomize", "manifest", "deploy", "infra", "statefulset")


def read_workloads(tree: Tree) -> Iterator[Deployment]:
    """A Helm template is no YAML until it is rendered, so it is passed over."""
    documents = [
        (path, document)
        for path in tree.paths
        if path.endswith((".yaml", ".yml")) and any(hint in path.lower() for hint in _HINTS)
        if not AUXILIARY.search(path)
        for document in _documents(tree.read(path))
    ]
    services = [document for _, document in documents if text_at(document, "kind") == "Service"]
    for path, document in documents:
        containers = list_at(document, "spec", "template", "spec", "containers")
        # Without an image, it is a patch for a workload that is declared elsewhere.
        if (
            text_at(document, "kind") in _WORKLOADS
            and containers
            and text_at(containers[0], "image")
        ):
            yield _workload(path, document, containers[0], services)


def _documents(text: str) -> list[object]:
    with suppress(ValueError, RecursionError):
        return list(parse_yaml_documents(text)) if "apiVersion" in text else []
    return []


def _workload(
    path: str, workload: object, container: object, services: Sequence[object]
) -> Deployment:
    name = text_at(workload, "metadata", "name")
    labels = table_at(workload, "spec", "template", "metadata", "labels")
    hostnames = [
        str(text_at(service, "metadata", "name"))
        for service in services
        if (selector := table_at(service, "spec", "selector"))
        and selector.items() <= labels.items()
    ]
    words = list(map(str, [*texts_at(container, "command"), *texts_at(container, "args")]))
    *_, command = [[], *shell.commands_in(words)]
    return Deployment(
        "kubernetes",
        str(name),
        path,
        getattr(name, "line", 1),
        image=str(text_at(container, "image")),
        command=tuple(command),
        environment=tuple(map(_variable, list_at(container, "env"))),
        optional="/components/" in path,  # Kustomize's word for an optional part.
        listens=bool(hostnames or list_at(container, "ports")),
        hostnames=tuple(dict.fromkeys(hostnames)),
    )


def _variable(entry: object) -> EnvironmentVariable:
    name, value = text_at(entry, "name"), text_at(entry, "value")
    return EnvironmentVariable(str(name), str(value) or None, getattr(name, "line", 1))
