"""Which modules a project offers to those who install it."""

from fnmatch import fnmatchcase

from cartographer.languages.python.manifests import Project, normalise
from cartographer.languages.python.modules import Modules, folder_of, is_namespace
from cartographer.records.files import AUXILIARY

# Packages that are left out unless a manifest names them, much as setuptools leaves them out.
_NOT_SHIPPED = {"alembic", "bin", "build", "ci", "migrations", "scripts", "tasks", "tools"}


def shipped_modules(project: Project, modules: Modules) -> dict[str, str]:
    """The keys of the top-level modules that a project ships, by name, the main one first."""
    found = {
        name: key
        for root in reversed(roots_of(project))
        for name, key in modules.inside(root).items()
        if name.isidentifier() and not any(fnmatchcase(name, other) for other in project.excluded)
    }
    found |= {
        name: modules.key_of(folder)
        for name, folder in project.renamed.items()
        if name.isidentifier() and modules.inside(folder)
    }
    own_name = normalise(project.name)
    names = [name for name in found if _is_shipped(project, name, found[name])]
    if not names:
        names = [name for name, key in found.items() if _is_likely_package(name, key)]
    names.sort(key=lambda name: (name.lower() != own_name, name.startswith("_"), name))
    return {name: found[name] for name in names}


def public_modules(project: Project, modules: Modules) -> tuple[str, ...]:
    """The shipped modules, with each namespace replaced by the packages that it holds."""
    if not project.manifest and project.folder in modules.packages:
        return (modules.key_of(project.folder),)
    shipped = shipped_modules(project, modules)
    if not project.is_installable and (project.manifest or len(shipped) > 1):
        return ()
    return tuple(inner for key in shipped.values() for inner in _unwrap(key, modules))


def roots_of(project: Project) -> list[str]:
    """The folders where a project's top-level modules are, the declared ones first."""
    return list(dict.fromkeys([*project.roots, project.path("src"), project.folder]))


def _is_shipped(project: Project, name: str, key: str) -> bool:
    tops = [pattern.partition(".")[0] for pattern in project.included]
    is_namesake = name.lower() == normalise(project.name)
    if name in tops or name in project.renamed:
        return is_namesake or not AUXILIARY.match(name)
    if tops and "*" not in tops:
        return any(fnmatchcase(name, top) for top in tops)
    # The distribution `acme-billing` often ships `acme.billing`, in a namespace.
    is_vendor = is_namespace(key) and normalise(project.name).startswith(f"{name}_")
    takes_all = "*" in tops or key.startswith(project.path("src") + "/")
    return is_namesake or is_vendor or (takes_all and _is_likely_package(name, key))


def _is_likely_package(name: str, key: str) -> bool:
    is_package = folder_of(key) is not None and not is_namespace(key)
    return is_package and name not in _NOT_SHIPPED and not AUXILIARY.match(name)


def _unwrap(key: str, modules: Modules) -> list[str]:
    if not is_namespace(key):
        return [key]
    children = sorted(modules.inside(folder_of(key)).items())
    public = (child for name, child in children if not name.startswith("_"))
    return [inner for child in public for inner in _unwrap(child, modules)]
