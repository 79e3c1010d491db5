"""Runs every reader of manifests."""

from collections.abc import Callable, Sequence
from functools import partial

from cartographer.manifests.dependencies import read_dependencies
from cartographer.manifests.openapi import read_operations
from cartographer.manifests.play_routing import read_play_routing
from cartographer.manifests.proto import read_rpcs
from cartographer.manifests.reader import ManifestReader
from cartographer.manifests.schemas import read_schemas
from cartographer.manifests.settings_files import read_settings_files
from cartographer.manifests.symfony_routing import read_symfony_routing
from cartographer.records.deployment import Deployment
from cartographer.records.files import Tree
from cartographer.records.manifests import Manifests
from cartographer.records.templates import Template


def read_manifests(
    tree: Tree, deployments: Sequence[Deployment], templates: Callable[[bool], Sequence[Template]]
) -> Manifests:
    reader = ManifestReader(tree)
    return Manifests(
        paths=tree.paths,
        deployments=deployments,
        dependencies=read_dependencies(reader),
        settings=list(read_settings_files(reader)),
        rpcs=read_rpcs(tree),
        schemas=read_schemas(tree),
        routings=(read_symfony_routing(tree), read_play_routing(tree)),
        operations=partial(read_operations, tree),
        templates=templates,
    )
