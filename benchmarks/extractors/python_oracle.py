"""Facts for a Python project: its syntax, a trace from call_trace.py, and jedi's answers."""

import ast
import builtins
import json
from collections import defaultdict
from pathlib import Path

import jedi

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
CONSTRUCTORS = ("__init__", "__new__")


def last_name(node):
    if isinstance(node, ast.Subscript):  # Generic[T]
        return last_name(node.value) if isinstance(node.value, (ast.Name, ast.Attribute)) else ""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


class Project:
    def __init__(self, tree, files):
        self.tree, self.defs, self.sites, self.mentions = tree, [], [], set()
        self.at = {}  # (file, first decorator's line or header line, name) -> definition
        self.bodies = defaultdict(list)  # file -> (start, end, function)
        self.members = defaultdict(lambda: defaultdict(list))  # scope -> name -> definitions
        self.aliases = defaultdict(set)  # file -> names bound by `import ... as`
        for file in files:
            module = ast.parse((tree / file).read_bytes())
            self.visit(module, file, file, None, None, set())
        self.sites_by_end = {
            (site["file"], site["node"].end_lineno, site["node"].end_col_offset): site
            for site in self.sites
        }

    def site_at(self, place):
        file, instruction, _, line, end_line, column, end_column = place
        if not instruction.startswith(("CALL", "INSTRUMENTED_CALL")):
            return None
        site = self.sites_by_end.get((file, end_line, end_column))
        if site and (line, column) >= (site["node"].lineno, site["node"].col_offset):
            return site
        return None

    def define(self, node, file, scope, owner):
        start = min([node.lineno, *(d.lineno for d in node.decorator_list)])
        marks = {last_name(d) for d in node.decorator_list}
        same = self.members[scope][node.name]
        if same and "overload" in self.defs[same[-1]]["marks"]:
            me = same[-1]  # overloads and their implementation are one definition
        else:
            me = len(self.defs)
            kind = "class" if isinstance(node, ast.ClassDef) else "function"
            self.defs.append(
                {"file": file, "name": node.name, "kind": kind, "start": start, "owner": owner}
            )
            same.append(me)
        bases = {last_name(b) for b in getattr(node, "bases", ())}
        self.defs[me].update(line=node.lineno, end=node.end_lineno, marks=marks, bases=bases)
        self.at[file, start, node.name] = self.at[file, node.lineno, node.name] = me
        return me

    def visit(self, node, file, scope, caller, cls, skip):
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            me = self.define(node, file, scope, cls if scope == cls else None)
            skip.update(("decorator", d) for d in node.decorator_list)
            for child in children:
                if child not in node.body:
                    self.visit(child, file, scope, caller, cls, skip)
            if isinstance(node, FUNCTIONS):
                first = node.body[0]
                decorators = getattr(first, "decorator_list", ())
                start = (
                    (decorators[0].lineno, 0) if decorators else (first.lineno, first.col_offset)
                )
                self.bodies[file].append((start, (node.end_lineno, node.end_col_offset), me))
                caller = me
            else:
                cls = me
            scope, children = me, node.body
        elif isinstance(node, ast.alias):
            if node.asname:
                self.aliases[file].add(node.asname)
        elif isinstance(node, ast.Call) and caller is not None:
            skip.add(node.func)
            name = "" if isinstance(node.func, ast.Subscript) else last_name(node.func)
            self.sites.append(
                {
                    "file": file,
                    "caller": caller,
                    "line": node.func.end_lineno,
                    "name": name,
                    "cls": cls,
                    "node": node,
                    "decorator": ("decorator", node) in skip,
                    "seen": set(),
                    "static": set(),
                    "ran": False,
                    "resolved": False,
                    "variable": not name,
                }
            )
        elif (
            isinstance(node, (ast.Name, ast.Attribute)) and caller is not None and node not in skip
        ):
            self.mentions.add((caller, last_name(node)))
        for child in children:
            self.visit(child, file, scope, caller, cls, skip)

    def function_at(self, file, line, column):
        around = [
            (start, me) for start, end, me in self.bodies[file] if start <= (line, column) <= end
        ]
        return max(around)[1] if around else None

    def load_hierarchy(self, chains):
        self.mro = {i: [i] for i, d in enumerate(self.defs) if d["kind"] == "class"}
        self.outside_bases = defaultdict(set)
        by_name = defaultdict(list)
        for me in self.mro:
            by_name[self.defs[me]["name"]].append(me)
        for file, line, name in (chain[0] for chain in chains):
            if len(by_name[name]) == 1:  # rewriting __module__ loses a class's file and line
                self.at.setdefault((file, line, name), by_name[name][0])
        for chain in chains:
            if (me := self.at.get(tuple(chain[0]))) is not None:
                self.mro[me] = [self.at[tuple(c)] for c in chain if tuple(c) in self.at]
                self.outside_bases[me] = {c[2] for c in chain if tuple(c) not in self.at}
        self.constructors, self.overrides = defaultdict(list), set()
        for me, chain in self.mro.items():
            for name in CONSTRUCTORS:
                self.constructors[me] += next(
                    filter(None, (self.members[c][name] for c in chain)), []
                )
            for name in {n for c in chain for n in self.members[c]}:
                found = [m for c in chain for m in self.members[c][name]]
                self.overrides.update((found[0], other) for other in found[1:])

    def receiver(self, site):
        """The form of a call: name, super, self, qualified or receiver."""
        func = site["node"].func
        if not isinstance(func, ast.Attribute):
            return "name"
        value = func.value
        if isinstance(value, ast.Call) and last_name(value.func) == "super":
            return "super"
        if isinstance(value, ast.Name) and value.id in ("self", "cls") and site["cls"] is not None:
            return "self"
        return "qualified" if site.get("qualified") else "receiver"

    def need(self, site, callee, cls):
        form, owner = self.receiver(site), self.defs[callee]["owner"]
        if cls is not None:
            return "constructor" if owner == cls else "inherited"
        if form in ("name", "qualified"):
            # A parameter or a patched global can share its name with the function it holds.
            homes = {self.defs[s]["file"] for s in site["static"]}
            if (site["variable"] and form == "name") or (
                homes and self.defs[callee]["file"] not in homes
            ):
                return "callback"
        if form == "self" and owner is not None:
            if owner == site["cls"]:
                return "self"
            return "inherited" if owner in self.mro[site["cls"]] else "override"
        return {"super": "inherited", "self": "receiver"}.get(form, form)


def ask_jedi(project, python, work):
    """Fill in each site's static callees; return edges to overrides of outside methods."""
    jedi.settings.cache_directory = str(work / "jedi")
    settings = jedi.Project(
        project.tree, environment_path=str(python), added_sys_path=[str(project.tree / "src")]
    )
    undecided, script, file, lines, failures = set(), None, None, [], 0
    for count, site in enumerate(project.sites):
        if site["file"] != file or count % 40 == 0:  # A Script gives up after enough work.
            file = site["file"]
            script = jedi.Script(path=project.tree / file, project=settings)
            lines = (project.tree / file).read_bytes().splitlines()
        if not site["name"]:
            continue
        try:
            for found in look_up(project, site, script, lines):
                undecided.update(record_answer(project, site, found))
        except Exception:  # jedi fails on some code. The site then rests on the trace alone.
            failures += 1
    return undecided, failures


def look_up(project, site, script, lines):
    """What jedi thinks a site calls, noting on the site how it found out."""

    def position(node):
        head = lines[node.end_lineno - 1][: node.end_col_offset]
        return node.end_lineno, len(head.decode()) - 1

    func = site["node"].func
    found = script.goto(*position(func), follow_imports=True)
    if not all(f.type in ("function", "class") for f in found):
        site["variable"] = True
        found = script.infer(*position(func))
    value = getattr(func, "value", None)
    if isinstance(value, (ast.Name, ast.Attribute)) and site["name"] in project.names:
        owners = script.goto(*position(value), follow_imports=True)
        site["qualified"] = bool(owners) and all(o.type in ("module", "class") for o in owners)
    site["resolved"] = bool(found) and not site["variable"]
    return found


def record_answer(project, site, found):
    """Add a callee in the project to its site. For one outside, return edges to its overrides."""
    target = None
    if found.module_path and Path(found.module_path).is_relative_to(project.tree):
        file = Path(found.module_path).relative_to(project.tree).as_posix()
        target = project.at.get((file, found.line, found.name))
    if target is not None:
        site["static"].add(target)
        owner = project.defs[target]["owner"]
        if owner is not None and "Protocol" in project.defs[owner]["bases"]:
            site["open"] = True  # Any class of the right shape will do.
        return []
    if found.type != "function" or project.receiver(site) == "super" or site.get("qualified"):
        return []
    base = (found.full_name or "").split(".")[-2:][0]
    return [
        (site["caller"], method)
        for cls, bases in project.outside_bases.items()
        if base in bases
        for method in project.members[cls].get(site["name"], ())
    ]


def read_trace(project, trace):
    """Fill in each site's executed callees; return all executed edges."""
    edges, direct = [], set()
    for place, site, found in executed_sites(project, trace):
        site["ran"] |= all(t[0] != "<test>" for _, t in found)
        site["open"] = site.get("open") or (
            site["variable"] and any(t[0] == "<test>" for _, t in found)
        )
        for how, target in found:
            if (callee := project.at.get(target)) is None:
                continue
            site["seen"].add(callee)
            direct.add((place, callee))
            if how != "class":
                kind = written_kind(project, site, found, how, callee)
                edges.append((site["caller"], callee, *kind))

    for place, target in trace["entered"]:
        place, callee = tuple(place), project.at.get(tuple(target))
        if callee is None or place[3] is None or (place, callee) in direct:
            continue
        caller, d = project.function_at(place[0], place[3], place[5]), project.defs[callee]
        # The garbage collector runs `__del__` anywhere.
        if caller is not None and d["kind"] != "class" and d["name"] != "__del__":
            edges.append((caller, callee, "implicit", implicit_need(project, place, callee)))
    return edges


def executed_sites(project, trace):
    """Each written call that ran: its instruction, its site and what it called."""
    calls, first_offset = defaultdict(list), {}
    for place, how, target in trace["called"]:
        calls[tuple(place)].append((how, tuple(target)))
    for place, found in sorted(calls.items(), key=lambda item: item[0][2]):
        site = project.site_at(place)
        # Applying `@f(x)` and leaving `with f(x):` are second calls with the span of `f(x)`.
        if site is None or (
            site["decorator"] and first_offset.setdefault(id(site), place[2]) != place[2]
        ):
            continue
        if not any(
            t[2] in ("__exit__", "__aexit__", "<genexpr>") and t[2] != site["name"]
            for _, t in found
        ):
            yield place, site, found


def written_kind(project, site, found, how, callee):
    """The tag and the need of an edge that a written call made."""
    classes = [project.at.get(t) for way, t in found if way == "class" and t[2] == site["name"]]
    if how == "construct" and classes:
        return "named", project.need(site, callee, classes[0])
    if project.defs[callee]["name"] == site["name"]:
        return "named", project.need(site, callee, None)
    if any(way == "wrapped" and t[2] == site["name"] for way, t in found):
        return "unnamed", "wrapper"
    return "unnamed", "alias" if site["name"] in project.aliases[site["file"]] else "callback"


def implicit_need(project, place, callee):
    definition, instruction = project.defs[callee], place[1]
    if definition["marks"] & {"property", "cached_property", "setter", "deleter"}:
        return "property"
    if definition["name"].startswith("__") and definition["name"].endswith("__"):
        return "dunder"
    if callee in project.generators:
        return "generator"
    if "CALL" not in instruction:
        return "property" if "ATTR" in instruction else "dunder"
    site = project.site_at(place)
    return "from-c" if site and not site["decorator"] else "decorator"


def find_generators(project, files):
    """Functions whose frames are resumed by whoever iterates over or awaits their result."""
    found = set()
    for file in files:
        for node in ast.walk(ast.parse((project.tree / file).read_bytes())):
            if isinstance(node, (ast.Yield, ast.YieldFrom)):
                found.add(project.function_at(file, node.lineno, node.col_offset))
            elif isinstance(node, ast.AsyncFunctionDef):
                found.add(project.at[file, node.lineno, node.name])
    return found


def extract(tree, files, trace_path, python, work):
    trace = json.loads(trace_path.read_text())
    project = Project(tree, files)
    project.names = {d["name"] for d in project.defs}
    project.generators = find_generators(project, files)
    project.load_hierarchy(trace["mro"])
    undecided, failures = ask_jedi(project, python, work)
    edges = read_trace(project, trace)
    sites = []
    for site in project.sites:
        classes = [c for c in site["static"] if project.defs[c]["kind"] == "class"]
        site["static"].update(m for c in classes for m in project.constructors[c])
        callees = site["seen"] | site["static"]
        constructs = any(project.defs[c]["kind"] == "class" for c in callees)
        if site.get("open") or not (site["ran"] or site["resolved"]):
            status = "unknown"
        else:
            builtin = isinstance(site["node"].func, ast.Name) and hasattr(builtins, site["name"])
            status = "variable" if site["variable"] and not builtin else "resolved"
        virtual = project.receiver(site) in ("self", "receiver") and not constructs
        sites.append({**site, "status": status, "virtual": virtual})
    groups = [same for scope in project.members.values() for same in scope.values()]
    return {
        "method": "test suite traced with sys.setprofile and sys.monitoring on CPython 3.13, "
        f"plus jedi {jedi.__version__} (failed on {failures} of {len(sites)} sites)",
        "files": files,
        "defs": project.defs,
        "sites": sites,
        "edges": edges,
        "constructors": [(c, m) for c, found in project.constructors.items() for m in found],
        "overrides": project.overrides,
        "twins": [(a, b) for same in groups for a in same for b in same if a < b],
        "mentions": project.mentions,
        "undecided": undecided,
    }
