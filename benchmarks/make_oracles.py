#!/usr/bin/env python3
"""Build the call oracles that `oracles/NAME.json` describes, as `oracles/NAME.json.gz`.

Python projects need CPython 3.13 with jedi, `unshare` and `ip`: their tests run, in a network
namespace that has only loopback. TypeScript needs node with typescript 5 on NODE_PATH, Go needs
go, Java a JDK 17, C# a .NET SDK in DOTNET_ROOT, C clang and Rust rustc. The trace of a test run is
kept in the work folder and reused.

Each language's extractor yields the same facts, and `assemble` turns them into the format that
score_calls.py documents.
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from corpus import BENCHMARKS, CORPUS, fetch, read_json, run
from extractors import llvm_oracle

EXTRACTORS = BENCHMARKS / "extractors"
OFFLINE = [
    "unshare",
    "-rn",
    "sh",
    "-c",
    'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$0" "$@"',
]
SUFFIX = {
    "python": ".py",
    "typescript": ".ts",
    "go": ".go",
    "java": ".java",
    "csharp": ".cs",
    "c": ".[ch]",
    "rust": ".rs",
}
TAGS = ["named", "unnamed", "implicit"]
# An edge with several sites is filed under the easiest way to find it.
NEEDS = [
    "name", "qualified", "constructor", "self", "inherited", "override", "receiver",
    "alias", "wrapper", "callback", "property", "dunder", "generator", "decorator", "from-c",
]  # fmt: skip


def source_files(tree, language, recipe):
    found = {
        path.relative_to(tree).as_posix()
        for root in recipe["roots"]
        for path in (tree / root).rglob("*" + SUFFIX[language])
    }
    excluded = tuple(recipe.get("exclude", ()))
    tests = ("_test.go", ".d.ts", ".test.ts")
    return sorted(f for f in found if not f.startswith(excluded) and not f.endswith(tests))


def python_facts(tree, listing, work, recipe):
    from extractors import python_oracle

    python, trace, log = work / "venv/bin/python", work / "trace.json", work / "pytest.log"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", work / "venv"], check=True)
        install = ["install", "-q", "--no-compile", "-e", f"{tree}{recipe.get('extras', '')}"]
        pip = [sys.executable, "-m", "pip", "--python", python]
        subprocess.run([*pip, *install, *recipe["requires"]], check=True)
    if not trace.exists():
        (work / "home").mkdir(exist_ok=True)
        env = {
            "PATH": f"{python.parent}{os.pathsep}{os.defpath}",
            "HOME": str(work / "home"),
            "LANG": "C.UTF-8",
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": str(EXTRACTORS),
            "PYTHONPYCACHEPREFIX": str(work / "pycache"),
            "ORACLE_ROOT": str(tree),
            "ORACLE_FILES": str(listing),
            "ORACLE_TRACE": str(trace),
        }
        pytest = [python, "-m", "pytest", "-q", "--tb=line", "-p", "call_trace"]
        with log.open("w") as out:
            command = [*OFFLINE, *pytest, *recipe["pytest"]]
            subprocess.run(
                command, cwd=tree, env=env, stdin=subprocess.DEVNULL, stdout=out, timeout=600
            )
    facts = python_oracle.extract(tree, json.loads(listing.read_text()), trace, python, work)
    facts["method"] += "; tests: " + log.read_text().strip().splitlines()[-1].split(" in ")[0]
    return facts


def compiler_facts(tree, listing, language):
    command = {
        "typescript": ["node", EXTRACTORS / "ts_oracle.js"],
        "go": ["go", "run", EXTRACTORS / "go_oracle.go"],
        "java": ["java", EXTRACTORS / "JavaOracle.java"],
    }[language]
    env = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
    return json.loads(run(*command, tree, listing, env=env))


def csharp_facts(tree, listing, work):
    """The extractor is built on the SDK's own copy of Roslyn, so no package is downloaded."""
    root = Path(os.environ["DOTNET_ROOT"])
    roslyn = max(root.glob("sdk/*/Roslyn/bincore"))
    runtime = max(root.glob("shared/Microsoft.NETCore.App/*"))
    libraries = [shutil.copy(each, work) for each in roslyn.glob("Microsoft.CodeAnalysis*.dll")]
    references = [f"-r:{each}" for each in (*libraries, *runtime.glob("*.dll"))]
    program, source = work / "oracle.dll", EXTRACTORS / "CSharpOracle.cs"
    run(root / "dotnet", roslyn / "csc.dll", f"-out:{program}", *references, source)
    shutil.copy(roslyn / "csc.runtimeconfig.json", program.with_suffix(".runtimeconfig.json"))
    return json.loads(run(root / "dotnet", program, tree, listing))


def assemble(facts):
    """Pack an extractor's facts, widening each site's callees to overrides and bases."""
    related, twins = defaultdict(set), defaultdict(set)
    for table, pairs in ((related, facts["overrides"]), (twins, facts.get("twins", []))):
        for a, b in pairs:
            table[a].add(b)
            table[b].add(a)
    best = {}
    for caller, callee, tag, need in facts["edges"]:
        rank = (TAGS.index(tag), NEEDS.index(need))
        best[caller, callee] = min(rank, best.get((caller, callee), rank))
    accepted = set()
    for site in facts["sites"]:
        callees = {*site.get("seen", ()), *site["static"]}
        if site["virtual"]:
            callees = callees.union(*(related[c] for c in callees))
        accepted.update((site["caller"], c) for c in callees)
    for (caller, callee), (tag, _) in best.items():
        if TAGS[tag] == "implicit":
            accepted.update((caller, c) for c in related[callee])
    accepted |= {(a, t) for a, b in accepted | best.keys() for t in twins[b]}
    index = {name: i for i, name in enumerate(facts["files"])}
    mentions = defaultdict(set)
    names = {d["name"] for d in facts["defs"]}
    for caller, name in facts["mentions"]:
        if name in names:
            mentions[caller].add(name)
    return {
        "method": facts["method"],
        "files": facts["files"],
        "defs": [
            [index[d["file"]], d["name"], d["kind"], d["start"], d["line"], d["end"]]
            for d in facts["defs"]
        ],
        "constructors": sorted({tuple(pair) for pair in facts["constructors"]}),
        "inline": facts.get("inline", []),
        "edges": [[*e, TAGS[t], NEEDS[n]] for e, (t, n) in sorted(best.items())],
        "accepted": sorted(accepted - best.keys()),
        "undecided": sorted(
            {tuple(e) for e in facts.get("undecided", [])} - accepted - best.keys()
        ),
        "sites": sorted(
            [
                s["caller"],
                s["line"],
                s["name"],
                s["status"],
                sorted(s.get("seen", ())),
                sorted(set(s["static"])),
            ]
            for s in facts["sites"]
        ),
        "mentions": [[caller, sorted(found)] for caller, found in sorted(mentions.items())],
    }


def build(description, work):
    project = read_json(description)
    name, language, recipe = project["name"], project["language"], project["recipe"]
    tree, listing = fetch(project, work), work / "files.json"
    listing.write_text(json.dumps(source_files(tree, language, recipe)))
    if language == "python":
        facts = python_facts(tree, listing, work, recipe)
    elif language in ("c", "rust"):
        facts = llvm_oracle.extract(tree, json.loads(listing.read_text()), work, language, recipe)
    elif language == "csharp":
        facts = csharp_facts(tree, listing, work)
    else:
        facts = compiler_facts(tree, listing, language)
    oracle = {"name": name, "language": language, "source": project["source"], **assemble(facts)}
    text = json.dumps(oracle, separators=(",", ":"))
    description.with_suffix(".json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    counts = f"{len(oracle['defs'])} definitions, {len(oracle['edges'])} edges"
    print(f"{name}: {counts}; {oracle['method']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("descriptions", type=Path, nargs="+", metavar="NAME.json")
    parser.add_argument("--work", type=Path, default=CORPUS / "oracle-work")
    options = parser.parse_args()
    for description in options.descriptions:
        build(description, options.work.resolve() / description.stem)


if __name__ == "__main__":
    main()
