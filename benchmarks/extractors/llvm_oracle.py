"""Facts for a C or Rust project, from the debug information in its compiler's LLVM IR.

Only what is built on this platform is covered, and a generic function only if it is used. A closure
is part of the function around it. A call through a pointer or a trait object has no known callee.
"""

import re
from pathlib import Path

from corpus import run

METADATA = re.compile(r"^!(\d+) = (?:distinct )?!(DI\w+)\((.*)\)$", re.MULTILINE)
FIELD = re.compile(r'(\w+): !?("[^"]*"|\w+)')
SYMBOL = r'@("[^"]+"|[\w.$]+)\('
FUNCTION = re.compile(rf"^define [^@]*{SYMBOL}.*!dbg !(\d+) \{{$((?s:.*?))^\}}", re.MULTILINE)
# rustc writes the callee's readable name in a comment above each call.
CALL = re.compile(
    rf"^(?:; (?:call|invoke) (.*)\n)?  (?:%\S+ = )?(?:tail )?(?:call|invoke) (?:[^@\n]*?{SYMBOL})?"
    r".*?(?:\n +to label .*?)?!dbg !(\d+)",
    re.MULTILINE,
)
RUST_FUNCTION = re.compile(r"\s*(?:pub\S* |const |unsafe |async )*fn (\w+)")
# A call of a function that arrived as a value.
INDIRECT = ("", "call", "call_mut", "call_once")
TYPE_ARGUMENTS = re.compile(r"(?:::)?<[^<>]*>")


def extract(tree, files, work, language, recipe):
    compile_to_ir = compile_c if language == "c" else compile_rust
    method, modules = compile_to_ir(tree, files, work, recipe)
    sources = {file: (tree / file).read_text(errors="replace").split("\n") for file in files}
    modules = [Module(text, tree) for text in modules]
    extents = function_extents(modules, sources)
    index = {place: number for number, place in enumerate(extents)}
    exported = {symbol: place for each in modules for symbol, place in each.places.items()}
    compiled = {place for each in modules for place in each.places.values()}
    words = {
        place: set(re.findall(r"\w+", "\n".join(sources[place[0]][place[1] - 1 : end])))
        for place, end in extents.items()
    }
    sites, edges = set(), set()
    for module in modules:
        for place, line, symbol, name in module.calls:
            caller = place if place in extents else enclosing(extents, *place[:2])
            if caller is None:
                continue
            callee = index.get(module.places.get(symbol) or exported.get(symbol))
            sites.add((index[caller], line, name, callee))
            if callee is not None:
                # A macro, an operator or `?` may make a call that the source does not spell.
                tag = "named" if name in words[caller] else "implicit"
                edges.add((index[caller], callee, tag, "name" if tag == "named" else "wrapper"))
    return {
        "method": method,
        "files": files,
        "defs": [
            {"file": f, "name": name, "kind": "function", "start": n, "line": n, "end": end}
            for (f, n, name), end in extents.items()
        ],
        "sites": [
            {
                "caller": caller,
                "line": line,
                "name": name,
                "status": "variable" if name in INDIRECT else "resolved",
                "virtual": False,
                "static": [] if callee is None else [callee],
            }
            for caller, line, name, callee in sorted(sites, key=str)
        ],
        "edges": sorted(edges),
        "mentions": [(index[place], word) for place in words for word in words[place]],
        # The compiler says nothing of a function that it left out, such as a trait's declaration.
        "undecided": [
            (index[caller], index[callee])
            for callee in extents.keys() - compiled
            for caller in extents
            if callee[2] in words[caller]
        ],
        "constructors": [],
        "overrides": [],
    }


def compile_c(tree, files, work, recipe):
    command = ["clang", "-S", "-emit-llvm", "-g", "-O0", "-fno-builtin", "-w", "-o", "-"]
    command += ["-Xclang", "-disable-llvm-passes", *recipe.get("flags", ())]
    modules = [run(*command, file, cwd=tree) for file in files if file.endswith(".c")]
    return run("clang", "--version").partition("\n")[0], modules


def compile_rust(tree, files, work, recipe):
    command = [
        "rustc",
        "src/lib.rs",
        "--crate-type=lib",
        "--emit=llvm-ir",
        "-g",
        "-Clink-dead-code",
    ]
    command += ["-Cno-prepopulate-passes", "--cap-lints=allow", *recipe["flags"]]
    run(*command, "-o", work / "crate.ll", cwd=tree)
    return run("rustc", "--version").strip(), [(work / "crate.ll").read_text()]


class Module:
    """One file of IR. A function's place is its file, line and name."""

    def __init__(self, text, tree):
        self._tree = tree
        self._nodes = {number: fields for number, _, fields in METADATA.findall(text)}
        self.places, self.calls = {}, []
        for symbol, subprogram, body in FUNCTION.findall(text):
            place = self.places[symbol] = self._place(subprogram)
            for readable, callee, location in CALL.findall(body):
                if not callee.startswith("llvm."):
                    line = int(self._fields(location)["line"])
                    self.calls.append((place, line, callee, plain_name(readable or callee)))

    def _fields(self, number):
        return {key: value.strip('"') for key, value in FIELD.findall(self._nodes[number])}

    def _place(self, subprogram):
        fields = self._fields(subprogram)
        file = self._fields(fields["file"])
        path = Path(file["directory"], file["filename"]).resolve()
        inside = path.relative_to(self._tree).as_posix() if path.is_relative_to(self._tree) else ""
        return inside, int(fields.get("line", 0)), fields["name"].partition("<")[0]


def plain_name(path):
    path = path.replace("->", "")
    while (shorter := TYPE_ARGUMENTS.sub("", path)) != path:
        path = shorter
    return path.rpartition("::")[2]


def function_extents(modules, sources):
    """The last line of each function that is written out, as opposed to derived or expanded.

    Rust's inline tests are listed too, so that their calls are not taken for their namesakes'.
    """
    places = {place for module in modules for place in module.places.values()}
    places |= {
        (file, number, found[1])
        for file, lines in sources.items()
        for number, text in enumerate(lines, 1)
        if (found := RUST_FUNCTION.match(text))
    }
    extents = {}
    for file, line, name in sorted(places):
        lines = sources.get(file, [])[line - 1 :]
        if lines and re.search(rf"\b{re.escape(name)}\s*[(<)]", lines[0]):
            closing = re.match(r"\s*", lines[0])[0] + "}"
            ends = (n for n, text in enumerate(lines) if text.startswith(closing))
            is_one_line = lines[0].rstrip().endswith(("}", ";"))
            extents[file, line, name] = line + (0 if is_one_line else next(ends, 0))
    return extents


def enclosing(extents, file, line):
    around = [
        place for place, end in extents.items() if place[0] == file and place[1] <= line <= end
    ]
    return max(around, default=None)
