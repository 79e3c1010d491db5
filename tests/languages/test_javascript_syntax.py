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
