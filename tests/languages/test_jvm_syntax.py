"""Valid Java and Kotlin that the grammars read only after a repair."""

import pytest

KOTLIN_STATEMENTS = [
    "when (x) {\n is Cage if x.isOpen -> 1\n is Lion if (x.age > 1) -> 2\n else if y -> 3\n }",
    "when (x) {\n 1,\n 2,\n -> first()\n in y -> if (z) { }\n else -> 3\n }",
    "for (i in 0..<x) { }",
    "val text: String\n by lazy { 1 }",
    'val schema = $$"""{"$id": "${ \\$"""',
    "val size = List<Int>::size",
    "val x = 1\n (x as? Cage)?.isOpen = true",
    "dynamic()",
    "val mask = 0b0011",
    "private = other.private",
    "(handler)(x)",
    "val in1 = x\n in1.close()",
    "when {\n x -> 1\n !isOpen && y -> 2\n }",
    "suspend { first() }",
]
KOTLIN_DECLARATIONS = [
    "annotation class Marked(val groups: Array<String> = [])",
    "fun interface Task { fun run() }",
    "class Pen { val size = 1 }",
    "class Pen(all: List<Int>) : List<Int> by all {\n constructor() : this(listOf())\n}",
    "fun feed(block: context(Log) Pen.() -> Unit) { }",
    "context(log: Log)\nfun feed() { }",
    "class Pen<T>(x: T) // A comment.\n where T : Any { }",
    "class Pen {\n val all: List<Int>\n field = mutableListOf()\n}",
]
JAVA_STATEMENTS = [
    "if (x instanceof Shape.Circle(final var radius, Point.Flat(int y))) { }",
    "switch (x) { case Cage _, Pen _ -> { } case final String text -> { } }",
]


def assert_whole(graph, line):
    assert not graph.index.problems
    assert [call.line for call in graph.index.calls if call.callee.endswith("Zoo.close")] == [line]


@pytest.mark.parametrize("statement", KOTLIN_STATEMENTS)
def test_a_kotlin_statement_keeps_the_code_after_it(linked, statement):
    source = f"class Zoo {{\n fun close() {{ }}\n fun visit() {{\n{statement}\n close()\n }}\n}}\n"
    assert_whole(linked(f"--- Zoo.kt\n{source}"), 5 + statement.count("\n"))


@pytest.mark.parametrize("declaration", KOTLIN_DECLARATIONS)
def test_a_kotlin_declaration_keeps_the_code_after_it(linked, declaration):
    source = f"{declaration}\nclass Zoo {{\n fun close() {{ }}\n fun visit() = close()\n}}\n"
    assert_whole(linked(f"--- Zoo.kt\n{source}"), 4 + declaration.count("\n"))


@pytest.mark.parametrize("statement", JAVA_STATEMENTS)
def test_a_java_statement_keeps_the_code_after_it(linked, statement):
    source = f"class Zoo {{ void close() {{ }} void visit() {{\n{statement}\n close(); }} }}\n"
    assert_whole(linked(f"--- Zoo.java\n{source}"), 3)


def test_a_java_constructor_may_call_another_after_its_checks(linked):
    graph = linked(
        """
        --- Pen.java
        import module java.base;
        class Place { Place(int size) { } }
        class Pen extends Place { Pen(String @Nullable ... names) { int size = 1; super(size); } }
        """
    )
    assert not graph.index.problems
    assert graph.called("Pen.Pen") == {"Place.Place"}


def test_an_annotated_kotlin_class_is_not_taken_for_an_expression(linked):
    graph = linked(
        """
        --- Files.kt
        @RestController
        @RequestMapping("files")
        class Files {
          private val roots = listOf(1)

          fun list() = load()
        }

        @Suppress("unused")
        private fun load() { }
        """
    )
    assert graph.called("Files.list") == {"load"}
