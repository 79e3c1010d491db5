"""Valid Swift and Dart that the grammars read only after a repair."""

import pytest

from cartographer import languages
from cartographer.records.expressions import Text, last_name

SWIFT = [
    "switch x {\n case 1:\n  ()\n default:\n  return ()\n }",
    "x.map { _ in () }",
    "switch x {\n case .success(): break\n case (1 + 2)...limit: break\n }",
    "switch x {\n case (.tag(let a), tag(let b)): break\n }",
    "scope(action: /Action.save, state: \\.[id: 1])",
    "typealias Visit = (_: Node) -> Void",
    "cast(x, to: (@convention(c) (Any) throws -> T?).self)",
    "x._$willModify()",
    "let pattern = /^(\\d+) calls with/",
    "prefix = 1\n final.append(2)",
    "func run(_: some Encodable, body: () -> sending Value) { return () }",
    "typealias Pair<T> = (T, T)\n where T: Equatable",
]
DART = [
    "switch (x) { case Loading(): break; case (Failed<int>(), _): break; }",
    "final y = switch (x) { Loading() && final z => 1, Done() => 2 };",
    "draw([a, ?b], size: 1_000);",
    "paint(color: .red); switch (x) { case .win || .draw: break; }",
    "outer: while (true) { break outer; }",
    "client..routes!['a'] = 1;",
]


def lowered(language, text):
    facts = languages.load(language).lower(f".{language}", text)
    return facts, {(last_name(site.callee), site.line) for site in facts.sites}


@pytest.mark.parametrize(
    ("language", "statement"),
    [("swift", each) for each in SWIFT] + [("dart", each) for each in DART],
)
def test_the_code_after_a_repair_keeps_its_line(language, statement):
    opening = "func f() {" if language == "swift" else "void f() {"
    facts, calls = lowered(language, f"{opening}\n {statement}\n after();\n}}\n")
    assert not facts.has_errors
    assert ("after", statement.count("\n") + 3) in calls


@pytest.mark.parametrize("type_", ["bool", "void", "List<int>"])
def test_a_generic_call_in_dart_is_no_comparison(type_):
    facts, calls = lowered("dart", f"\n\nf() {{\n  return show<{type_}>(title: 'é');\n}}")
    assert calls == {("show", 4)}
    assert facts.sites[0].keywords == {"title": Text("é")}


@pytest.mark.parametrize("comparison", ["a>(b + 1)", "a>>(b * 8)"])
def test_a_comparison_in_dart_is_no_generic_call(comparison):
    facts, calls = lowered("dart", f"f(a, b) {{\n  check({comparison});\n  show<bool>(a);\n}}")
    assert not facts.has_errors
    assert calls == {("check", 2), ("show", 3)}


@pytest.mark.parametrize(
    "statement",
    ["scan(/^a+/, kept(), /b+$/)", "cast(a: (kept()), to: ((Int) -> Void).self)"],
)
def test_a_repair_in_swift_keeps_the_calls_on_its_line(statement):
    _, calls = lowered("swift", f"func f() {{\n {statement}\n return ()\n}}\n")
    assert ("kept", 2) in calls


def test_a_repair_in_swift_keeps_names_as_they_are_written():
    facts, _ = lowered("swift", "func _$willModify() {}\n")
    assert facts.scopes[1].name == "_$willModify"


def test_a_repair_leaves_strings_alone():
    facts, _ = lowered("dart", "library;\nf() => open('é/2024_01 ?page', 1_000);")
    assert not facts.has_errors
    assert facts.sites[0].arguments[0] == Text("é/2024_01 ?page")


@pytest.mark.parametrize(("language", "text"), [("swift", "func f( {"), ("dart", "void f( {")])
def test_broken_code_is_still_reported(language, text):
    assert lowered(language, text)[0].has_errors


def test_a_repair_in_kotlin_tells_an_if_with_a_value_from_a_guard():
    text = """
fun f(x: Any) = when (x) {
    is Lion if x.isHungry() -> feed(
        KIND to if (x.isOld) soft() else raw(),
    )
    else -> rest()
}
"""
    facts = languages.load("kotlin").lower(".kt", text)
    assert not facts.has_errors
