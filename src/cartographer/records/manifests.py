"""All that the files beside the code say about a system."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cartographer.records.configuration import Dependency, SettingUse
from cartographer.records.deployment import Deployment
from cartographer.records.endpoints import Operation, Rpc
from cartographer.records.entities import Schemas
from cartographer.records.routing import Routing
from cartographer.records.templates import Template


class Manifests(NamedTuple):
    paths: Sequence[str]
    deployments: Sequence[Deployment]
    dependencies: Mapping[str, Sequence[Dependency]]  # By the folder of their language.
    settings: Sequence[SettingUse]
    rpcs: Sequence[Rpc]
    schemas: Schemas
    routings: Sequence[Routing]
    # These two are costly to read, and what the code serves decides whether they are needed.
    operations: Callable[[], Sequence[Operation]]
    templates: Callable[[bool], Sequence[Template]]  # Given whether there is any route.
