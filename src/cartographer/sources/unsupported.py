"""Source languages that are counted, so that a map can say what it does not cover."""

from posixpath import splitext

_SUFFIXES = {
    "ada": ".adb .ads",
    "assembly": ".asm .s",
    "clojure": ".clj .cljs .cljc",
    "cobol": ".cob .cbl",
    "coffeescript": ".coffee",
    "crystal": ".cr",
    "cuda": ".cu .cuh",
    "cython": ".pyx .pxd",
    "elixir": ".ex .exs",
    "elm": ".elm",
    "erlang": ".erl .hrl",
    "fortran": ".f .f90 .f95 .f03 .for",
    "fsharp": ".fs .fsx",
    "gdscript": ".gd",
    "gleam": ".gleam",
    "groovy": ".groovy",
    "haskell": ".hs",
    "haxe": ".hx",
    "julia": ".jl",
    "lex": ".l .lex",
    "lisp": ".lisp .el .scm .rkt",
    "lua": ".lua",
    "nim": ".nim",
    "objective-c": ".m .mm",
    "ocaml": ".ml .mli",
    "pascal": ".pas",
    "perl": ".pl .pm",
    "powershell": ".ps1 .psm1",
    "protobuf": ".proto",
    "purescript": ".purs",
    "r": ".r",
    "shell": ".sh .bash .zsh .fish",
    "solidity": ".sol",
    "sql": ".sql",
    "tcl": ".tcl",
    "terraform": ".tf",
    "verilog": ".sv",
    "vhdl": ".vhd .vhdl",
    "visual-basic": ".vb",
    "yacc": ".y .yy",
    "zig": ".zig",
}
_INTERPRETERS = {
    "lua": "lua luajit",
    "perl": "perl",
    "r": "Rscript",
    "shell": "sh bash dash ksh zsh fish",
    "tcl": "tclsh wish",
}

_BY_SUFFIX = {suffix: name for name, row in _SUFFIXES.items() for suffix in row.split()}
_BY_INTERPRETER = {word: name for name, row in _INTERPRETERS.items() for word in row.split()}


def language_of(path: str) -> str | None:
    return _BY_SUFFIX.get(splitext(path)[1].lower())


def language_run_by(interpreter: str) -> str | None:
    return _BY_INTERPRETER.get(interpreter.rstrip("0123456789."))
