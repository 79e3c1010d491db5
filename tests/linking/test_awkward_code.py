"""Cycles, depth and sheer number must neither hang nor crash the resolver."""

import pytest

from cartographer.linking.names import Names
from cartographer.linking.resolver import Resolver

MANY = 1500


def test_cyclic_imports_aliases_and_bases_end(linked):
    index = linked("""
        --- a.py
        from b import *
        from b import B, loop
        class A(B):
            def go(self): self.there(), loop(), missing()
        --- b.py
        from a import *
        from a import A, loop
        class B(A):
            def there(self): ...
        x = y = x.next = [x]
        def grow(value): return grow([value])
        grow(x)[0][0].go()
    """)
    assert index.called("A.go") == {"B.there"}


def test_a_barrel_is_not_searched_anew_for_each_name(linked, monkeypatch):
    count, steps, resolve = 200, [], Names.resolve
    monkeypatch.setattr(Names, "resolve", lambda *given: steps.append(1) or resolve(*given))
    parts = "".join(
        f"--- p{n}/index.ts\nexport * from './own'\n--- p{n}/own.ts\nexport function f{n}() {{}}\n"
        for n in range(count)
    )
    barrel = "".join(f"export * from './p{n}'\n" for n in range(count))
    uses = "".join(f"import {{ f{n} }} from './all'; f{n}()\n" for n in range(count))
    index = linked(f"{parts}--- all.ts\n{barrel}--- use.ts\n{uses}")
    assert len(index.called("use.ts::<module>")) == count
    assert count < len(steps) < 30 * count


def test_a_cycle_of_reexports_gives_every_module_the_name(linked):
    index = linked("""
        --- a.ts
        export * from './b'
        export * from './c'
        --- b.ts
        export * from './a'
        --- c.ts
        export function found() {}
        --- use.ts
        import { found as first } from './a'
        import { found as second } from './b'
        function one() { first() }
        function two() { second() }
    """)
    assert index.called("one") == index.called("two") == {"found"}


def test_generic_types_that_unfold_without_end_are_cut_off(linked):
    index = linked("""
        --- a.ts
        type Draft<T> = Map<string, Draft<T[]>> | Set<Draft<Set<T>>>
        type Next<T> = () => Next<T[]>
        class Store { save() {} }
        function main() {
            const nested = new Map()
            nested.set("again", nested)
            const draft: Draft<Store> = nested
            const again = () => again
            const next: Next<Store> = again
            draft.get("again").size(), next()()
            new Store().save()
        }
    """)
    assert "Store.save" in index.called("main")


@pytest.mark.parametrize(
    "types",
    [
        "type D<T> = Map<string, D<Store[]>>",
        "type D<T> = Map<string, D<[any, 1]>> | Set<D<unknown>>",
        "type D = Map<string, D<Store[]>>",
        "type D<T> = " + " | ".join(f"Array<D<[T, K{n}]>>" for n in range(20)),
        "type D<T> = " + " | ".join(f"(() => D<[T, K{n}]>)" for n in range(20)),
        "type D = " + " | ".join(["D"] * 40),
    ],
    ids=["constant", "unknown", "no parameter", "containers", "functions", "union"],
)
def test_an_alias_that_mentions_itself_is_unfolded_only_so_far(linked, types):
    index = linked(f"""
        --- a.ts
        {types}
        class Store {{ save() {{}} }}
        function main() {{
            const list = [], again = () => again
            list.push(list)
            const either: D<Store> = list || again
            either()().size(), either[0].size()
            new Store().save()
        }}
    """)
    assert "Store.save" in index.called("main")


def test_a_wide_union_of_aliases_is_kept_whole(linked):
    parts = "".join(f"class C{n} {{ run() {{}} }}\ntype A{n} = C{n}\n" for n in range(80))
    union = " | ".join(f"A{n}" for n in range(80))
    index = linked(f"--- a.ts\n{parts}type Any = {union}\nfunction main(a: Any) {{ a.run() }}\n")
    assert len(index.called("main")) == 80


@pytest.mark.parametrize(
    "link",
    [
        "def f{n}(it): return f{m}(it)",
        "def f{n}(it): return K() and f{m}(it).same",
        "f{n} = f{m}",
        "def f{n}(it): return f{m}(it)" + ".same" * 80,
        "async def f{n}(it): return " + "await (" * 40 + "f{m}(it)" + ")" * 40,
    ],
    ids=["arguments", "fields", "assignments", "dotted names", "nesting"],
)
def test_an_object_travels_along_a_long_chain(linked, link):
    chain = "\n".join(link.format(n=n, m=n + 1) for n in range(100))
    index = linked(f"""--- a.py
class K:
    def run(self): self.same = self
{chain}
def f100(it): return it
def main(): f0(K()).run()
""")
    assert "K.run" in index.called("main")


def test_a_chain_of_long_dotted_aliases_ends(linked):
    aliases = "".join(f"a{n + 1} = a{n}{'.inner' * 60}\n" for n in range(50))
    index = linked(f"--- a.py\nclass a0: ...\n{aliases}class B(a50): ...\ndef main(): B()\n")
    assert index.called("main") == {"B"}


def test_a_table_is_not_read_anew_for_each_key(linked, monkeypatch):
    count, steps, evaluate = 200, [], Resolver.evaluate
    monkeypatch.setattr(Resolver, "evaluate", lambda *given: steps.append(1) or evaluate(*given))
    parts = "".join(f"def f{n}(): ...\ndef use{n}(): TABLE['k{n}']()\n" for n in range(count))
    rows = ", ".join(f"'k{n}': f{n}" for n in range(count))
    index = linked(f"--- a.py\n{parts}TABLE = {{{rows}}}\n")
    assert index.called("use7") == {"f7"}
    assert count < len(steps) < 30 * count


def test_a_list_is_not_read_anew_for_each_item_that_changes(linked, monkeypatch):
    count, steps, evaluate = 200, [], Resolver.evaluate
    monkeypatch.setattr(Resolver, "evaluate", lambda *given: steps.append(1) or evaluate(*given))
    parts = "".join(
        f"def f{n}(it):\n global x{n}\n x{n} = it; f{n + 1}(it)\n" for n in range(count)
    )
    items = ", ".join(f"x{n}" for n in range(count))
    index = linked(f"--- a.py\n{parts}def main(): f0(main), [{items}][0]()\n")
    assert index.called("main") == {"f0", "main"}
    assert count < len(steps) < 30 * count


def test_long_chains_keep_their_calls(linked):
    aliases = "".join(f"alias{n + 1} = alias{n}\n" for n in range(MANY))
    classes = "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(MANY))
    index = linked(f"""--- deep.py
def alias0(): ...
class C0:
    def again(self): return self
{aliases}{classes}
def aliased(): alias{MANY}()
def chained(): C0(){".again()" * MANY}
def nested(): {"[" * 90}{"(" * 90}alias0(){")" * 90}{"]" * 90}
def summed(a): {" + ".join(["a"] * MANY)} + alias0()
def inherited(): C{MANY}()
""")
    assert index.called("aliased") == index.called("nested") == index.called("summed") == {"alias0"}
    assert "C0.again" in index.called("chained")
    assert index.called("inherited") == {f"C{MANY}"}


def test_thousands_of_namesakes_stay_apart(linked):
    classes = "".join(f"class C{n}:\n def run(self): ...\n" for n in range(MANY))
    index = linked(f"--- many.py\n{classes}def main(): C7().run()\n")
    assert index.called("main") == {"C7", "C7.run"}


def test_a_function_that_many_programs_define_is_taken_from_the_nearest(linked):
    programs = "".join(
        f"--- tools/t{n}/help.c\nvoid usage(void) {{ show{n}(); }}\nvoid show{n}(void) {{}}\n"
        for n in range(200)
    )
    index = linked(f"{programs}--- tools/t150/main.c\nint main(void) {{ usage(); }}\n")
    callees = {call.callee for call in index.index.calls if call.caller.endswith("::main")}
    assert callees == {"tools/t150/help.c::usage"}


def test_syntax_that_the_grammar_lacks_spares_the_rest_of_the_file(linked):
    index = linked("""
        --- new.py
        lazy import json
        type Pair[T=int] = tuple[T, T]
        def helper(): ...
        def main(): helper()
    """)
    assert index.called("main") == {"helper"}


def test_a_notebooks_symbols_are_on_the_lines_of_its_file(linked):
    index = linked("""
        --- study.ipynb
        {
         "cells": [
          {
           "cell_type": "code",
           "source": [
            "%matplotlib inline\\n",
            "def load():\\n",
            "    return 1"
           ]
          }
         ]
        }
    """)
    assert {symbol.name: symbol.line for symbol in index.index.symbols}["load"] == 7


def test_a_docstring_that_starts_with_a_line_continuation_reads_cleanly(linked):
    index = linked('--- tool.py\ndef run():\n    """\\\n    Run it.\n    """\n')
    assert index.index.symbols[-1].doc == "Run it."
