"""Valid JavaScript and TypeScript that the grammars reject is read all the same."""

import pytest

TYPESCRIPT = [
    "abstract class A extends B { protected abstract override readonly x: number; }",
    "abstract class A extends B { override abstract f(): void; abstract accessor y: 1 }",
    "class A { static accessor x = 1; }",
    "const row = sql<{ n: Array<() => 1> }>`select 1`.execute(db);",
    "const Box = styled(B)<{\n  wide: boolean\n}>`color: red`;",
    'const shape = load<typeof import("./shape")>();',
    'let shapes: import("./shape").Shape<string>[];',
    'export type * from "./shape"; export type * as all from "./shape";',
    'export { a } from "./a.json" with { type: "json" };',
    'import defer * as late from "late";',
    "for (using file of files) {}",
    "interface Box<in T, out U> {}",
    "interface Counts {\n  all: number\n  in_progress: number\n  in?: string\n}",
    "interface Paper { title: string; abstract: string }",
    "type Listener = (any) => void;",
]
JSX = [
    "const a = <p>R&D, a & b <b>&&</b> &amp; c</p>;",
    'const a = ready && <a href="/find?a=1&b=2" title="&">Q&A</a>;',
]
CASES = [
    *[(suffix, code) for suffix in ("ts", "tsx") for code in TYPESCRIPT],
    *[(suffix, code) for suffix in ("jsx", "tsx") for code in JSX],
]


@pytest.mark.parametrize(("suffix", "code"), CASES)
def test_valid_code_is_no_error_and_costs_nothing_after_it(linked, suffix, code):
    project = linked(
        f"--- main.{suffix}\nfunction before() {{}}\n{code}\nfunction after() {{ before(); }}\n"
    )
    assert not project.index.problems
    assert project.called("after") == {"before"}


def test_a_typed_template_tag_is_a_call_and_not_a_comparison(linked):
    project = linked("""
        --- main.ts
        function sql<T>(strings) { return { run() {} }; }
        async function rows() { await sql<Row>`select 1`.run(); }
    """)
    assert project.called("rows") == {"sql", "sql.run"}


def test_broken_code_is_still_reported(linked):
    project = linked("--- main.tsx\nfunction a( { return b && ; }\n")
    assert [problem.path for problem in project.index.problems] == ["main.tsx"]


def test_an_astro_page_calls_its_components_and_helpers(linked):
    project = linked("""
        --- format.js
        export function money() {}
        export function list() {}
        --- Card.astro
        ---
        import { money } from "./format";
        ---
        <b title={money()} />
        --- page.astro
        ---
        import Card from "./Card.astro";
        import { list } from "./format";
        ---
        <ul>
        {list().map((each) => <Card item={each} />)}
        </ul>
    """)
    assert not project.index.problems
    assert project.callees("Card.astro::template") == {"format.js::money"}
    lines = {(c.callee, c.line) for c in project.index.calls if c.caller == "page.astro::template"}
    assert lines == {("format.js::list", 6), ("Card.astro::template", 6)}


@pytest.mark.parametrize(
    ("suffix", "markup"),
    [
        (
            "vue",
            '<template><i v-for="(a, i) in all" @click="a.open()">{{ money(a) }}</i></template>',
        ),
        ("svelte", "{#each all as a, i}<i onclick={() => { a.open(); }}>{money(a)}</i>{/each}"),
    ],
)
def test_markup_is_code_with_loops_and_handlers(linked, suffix, markup):
    script = "function money() {} class Item { open() {} } const all = [new Item()];"
    project = linked(f"--- List.{suffix}\n<script setup>{script}</script>\n{markup}\n")
    guards = {call.callee.partition("::")[2]: call.guard for call in project.index.calls}
    assert guards == {"Item": "always", "money": "always", "Item.open": "branch"}


def test_an_operator_before_a_call_with_type_arguments_applies_to_its_result(linked):
    project = linked("""
        --- main.ts
        class Row { save() {} }
        async function load<T>(): Promise<T> {}
        function has<T>() {}
        async function main() { if (!has<Row>()) (await load<Row>()).save(); }
    """)
    assert project.called("main") == {"has", "load", "Row.save"}
