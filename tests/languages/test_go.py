import pytest

from cartographer import languages

MODULE = """
    --- go.mod
    module example.com/shop
"""
TYPES = """
    --- types.go
    package shop
    type Cart struct{}
    func (c *Cart) Total() int { return 0 }
    type Order struct{}
    func (o Order) Total() int { return 0 }
    func Load() (*Cart, Order, error) { return nil, Order{}, nil }
"""


@pytest.mark.parametrize(
    "body",
    [
        "c := &Cart{}; c.Total()",
        "var c Cart; c.Total()",
        "new(Cart).Total()",
        "c, _, _ := Load(); c.Total()",
        "for _, c := range make([]*Cart, 1) { c.Total() }",
        "for c := range map[*Cart]Order{} { c.Total() }",
        "for c := range make(chan Cart) { c.Total() }",
        "c, ok := map[string]Cart{}[`a`]; c.Total()",
        "var queue chan Cart; select { case c := <-queue: c.Total() }",
        "x.(*Cart).Total()",
        "switch c := x.(type) { case *Cart: c.Total()\n case Order: }",
        "c := Cart{}; { c := Order{}; _ = c }; c.Total()",
        "var o Order; if o := (Cart{}); true { o.Total() }",
        "type carts []Cart; var all carts; all[1:][0].Total()",
        "type basket = Cart; var b basket; b.Total()",
        "for _, row := range []struct{ c Cart }{{}} { row.c.Total() }",
        "go func(c Cart) { defer c.Total() }(Cart{})",
    ],
)
def test_a_receiver_has_its_static_type(linked, body):
    use = f"    --- use.go\n    package shop\n    func use(x any) {{ {body} }}\n"
    called = linked(MODULE + TYPES + use.replace("\n c", "\n    c")).called("use")
    assert {name for name in called if name.endswith("Total")} == {"Cart.Total"}


def test_imports_follow_workspaces_replacements_and_package_names(linked):
    repo = linked("""
        --- go.work
        use (
            ./app
            ./lib
        )
        --- app/go.mod
        module "example.com/app" // The program.
        replace upstream.org/dep v1.0.0 => ../fork
        --- app/main.go
        package main
        import (
            "errors"
            "example.com/lib/v2"
            "example.com/lib/v2/odd-folder"
            . "example.com/lib/v2/dotted"
            renamed "upstream.org/dep"
        )
        func main() {
            lib := lib.Open()
            lib.Close(); tidy.Up(); Bare(); renamed.Patched(); errors.New("")
        }
        --- app/errors/errors.go
        package errors
        func New(text string) {}
        --- lib/go.mod
        module example.com/lib/v2
        --- lib/open.go
        package lib
        type File struct{}
        func Open() File { return File{} }
        func (File) Close() {}
        --- lib/unused.go
        package lib
        --- lib/odd-folder/tidy.go
        package tidy
        func Up() {}
        --- lib/dotted/bare.go
        package dotted
        func Bare() {}
        --- fork/go.mod
        module example.com/fork
        --- fork/dep.go
        package dep
        func Patched() {}
    """)
    assert repo.called("main") == {"Open", "File.Close", "Up", "Bare", "Patched"}
    assert {imported for _, imported in repo.imports} == {
        *("lib/open.go", "lib/odd-folder/tidy.go", "lib/dotted/bare.go", "fork/dep.go")
    }


def test_only_interfaces_dispatch(linked):
    repo = linked(f"""{MODULE}
    --- shapes.go
    package shop
    type Named interface{{ Name() string }}
    type Shape interface {{ Named; Area() int }}
    type base struct{{}}
    func (base) Name() string {{ return "" }}
    func (b base) describe() {{ b.Name() }}
    type Square struct{{ base }}
    func (Square) Area() int {{ return 0 }}
    type Circle struct{{ *base }}
    func (Circle) Area() int {{ return 0 }}
    func (Circle) Name() string {{ return "" }}
    type Field struct{{}}
    func (Field) Area() int {{ return 0 }}
    func measure(s Shape) {{ s.Area() }}
    func bounded[S Shape](s S) {{ s.Area() }}
    func promoted(c Circle) {{ c.describe(); c.base.Name() }}
    """)
    assert repo.called("measure") == {"Shape.Area", "Square.Area", "Circle.Area"}
    assert repo.called("bounded") == repo.called("measure")
    assert repo.called("base.describe") == {"base.Name"}
    assert repo.called("promoted") == {"base.describe", "base.Name"}


def test_generics_keep_their_arguments(linked):
    repo = linked(f"""{MODULE}{TYPES}
    --- stack.go
    package shop
    type Stack[T any] struct{{ items []T }}
    func (s *Stack[T]) Pop() T {{ return s.items[0] }}
    func First[T any](items []T) T {{ return items[0] }}
    func stated(s Stack[Cart]) {{ s.Pop().Total() }}
    func inferred(orders []Order) {{ First(orders).Total() }}
    func explicit() {{ First[Cart](nil).Total() }}
    """)
    assert repo.called("stated") == {"Stack.Pop", "Cart.Total"}
    assert repo.called("inferred") == {"First", "Order.Total"}
    assert repo.called("explicit") == {"First", "Cart.Total"}


def test_functions_flow_through_fields_and_tables(linked):
    repo = linked(f"""{MODULE}
    --- jobs.go
    package shop
    type Step func()
    type Job struct{{ step Step }}
    var table = map[string]Step{{"a": listed}}
    func listed() {{}}
    func added() {{}}
    func held() {{}}
    func init() {{ table["b"] = added; _ = Job{{step: held}} }}
    func dispatch(name string) {{ table[name]() }}
    func (j Job) Run() {{ j.step() }}
    """)
    assert repo.called("dispatch") == {"listed", "added"}
    assert repo.called("Job.Run") == {"held"}


def test_handling_an_error_is_failure(linked):
    repo = linked(f"""{MODULE}
    --- run.go
    package shop
    func step() error {{ return nil }}
    func report() {{}}
    func run() {{ if err := step(); err != nil {{ report() }} }}
    """)
    guards = {call.callee: call.guard for call in repo.index.calls}
    assert guards == {"run.go::step": "always", "run.go::report": "failure"}


def test_programs_are_entry_points_and_generators_are_not(linked):
    repo = linked(f"""{MODULE}
    --- cmd/shop/app.go
    package main
    func main() {{}}
    --- store/gen.go
    //go:build ignore

    package main
    func main() {{}}
    --- store/store.go
    package store
    """)
    assert repo.entrypoints == ["cmd/shop/app.go::main"]


def test_a_library_starts_at_its_exported_names(linked):
    repo = linked(f"""{MODULE}
    --- shop.go
    package shop
    func Open() {{ prepare() }}
    func prepare() {{}}
    --- internal/db/db.go
    package db
    func Connect() {{}}
    """)
    assert repo.entrypoints == ["shop.go::Open"]


def test_source_cut_off_anywhere_still_lowers():
    source = """package p
    import x "a/b"
    type S[T any] struct { *x.E; f func(a ...T) (n int) }
    func (s *S[T]) M() { switch v := s.f().(type) { case []T: for i, e := range v { e[i](<-c) } }
    m := map[K]V{{1}: {a: append(b, c...)}}; return f[T](m), nil }"""
    lower = languages.load("go").lower
    assert not lower(".go", source).has_errors
    assert not any(lower(".go", source[:end]).faults for end in range(len(source)))


def test_a_test_is_outlined_from_its_head_alone():
    head = '// Tests.\npackage shop\n\nimport (\n\t"fmt" // (Sprint)\n\t. "a/b"\n)\nimport "os"\n'
    body = 'const program = `\npackage other\nimport "net"\n`\n'
    assert languages.load("go").import_statement.findall(head + body) == [head]


def test_a_handler_is_an_application_but_middleware_is_not(linked):
    project = linked("""
        --- go.mod
        module example.com/web
        --- web.go
        package web
        import "net/http"
        type engine struct{}
        func (e *engine) ServeHTTP(w http.ResponseWriter, r *http.Request) { e.route(w, r) }
        func (e *engine) route(w http.ResponseWriter, r *http.Request) {}
        type layer struct{}
        func (l layer) ServeHTTP(w http.ResponseWriter, r *http.Request, next *engine) {
            next.route(w, r)
        }
    """)
    assert project.entrypoints == ["web.go::engine.ServeHTTP"]


@pytest.mark.parametrize(
    "code",
    [
        'func run() { a, b, c := new(size(1)), new("text"), new([]int); after() }',
        "func run() { a := new(T{n: size(1)}); b := new(T); after() }",
        "func (t T) Map[U any](u U) {}\nfunc run() { size(1); after() }",
    ],
)
def test_current_syntax_is_read_whole(linked, code):
    repo = linked(f"--- a.go\npackage a\nfunc size(n int) {{}}\nfunc after() {{}}\n{code}\n")
    assert repo.called("run") == {"size", "after"}
    assert not repo.index.problems


def test_a_function_in_a_package_variable_has_its_name(linked):
    repo = linked("""
        --- a.go
        package a
        func work() {}
        func logged(next func()) func() { return next }
        var save = logged(func() { work() })
        func run() { save() }
    """)
    assert repo.called("save") == {"work"}
    assert repo.called("run") == {"save"}


def test_a_tag_decorates_its_field():
    source = 'package a\ntype T struct {\n\tID int `db:"id" json:"key,omitempty"`\n}'
    facts = languages.load("go").lower(".go", source)
    field = facts.scopes[1].variables["ID"]
    tags = [facts.sites[site] for site in field.decorators]
    assert field.line == 3
    assert {tag.callee.name: tag.arguments[0].text for tag in tags} == {
        "tag:db": "id",
        "tag:json": "key,omitempty",
    }
