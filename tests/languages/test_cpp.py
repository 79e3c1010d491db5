import random

import pytest

from cartographer import languages

SHAPES = """
--- include/shapes/shape.h
BEGIN_DECLARATIONS
namespace shapes {
class SHAPES_EXPORT Shape {
  Q_OBJECT
 public:
  explicit Shape(int sides = 0);
  virtual int Area() const NOEXCEPT = 0;
  void Draw() LOCKS_EXCLUDED(lock_);
  static Shape* Parse(const char* text);
 private:
  void Outline();
  int sides_ GUARDED_BY(lock_);
};
struct Square : Shape { Square(); int Area() const override; };
void reset();
namespace detail { void hidden(); }
}
--- src/shape.cc
namespace shapes {
Shape::Shape(int sides) : sides_(sides) {}
void Shape::Draw() { Outline(); this->Area(); }
void Shape::Outline() {}
Square::Square() : Shape(4) {}
namespace detail { void hidden() {} }
}
shapes::Shape* shapes::Shape::Parse(const char* text) { return new Square(); }
int shapes::Square::Area() const { return 1; }
void shapes::reset() {}
--- src/main.cc
using namespace shapes;
"""


def test_methods_defined_out_of_line_join_their_class(linked):
    code = linked(SHAPES + "int main() { Shape::Parse(0)->Draw(); shapes::reset(); }")
    assert code.called("main") == {"Shape.Parse", "Shape.Draw", "shapes.reset"}
    assert code.called("Shape.Draw") == {"Shape.Outline", "Shape.Area", "Square.Area"}
    assert code.called("Shape.Parse") == {"Square.Square"}
    assert code.called("Square.Square") == {"Shape.Shape"}


def test_headers_under_include_are_the_api(linked):
    entries = linked(SHAPES).index.map().entrypoints
    assert {each.name for entry in entries for each in (entry, *entry.handlers)} == {
        "shapes::Shape",
        "shapes::Square",
        "shapes::reset",
    }


@pytest.mark.parametrize(
    "body",
    [
        "void f(std::unique_ptr<Shape> s) { s->Draw(); }",
        "void f(std::shared_ptr<Shape>& s) { (*s).Draw(); }",
        "void f(std::vector<Shape*> all) { for (auto* s : all) s->Draw(); }",
        "void f(std::vector<std::unique_ptr<Shape>> all) { for (auto& s : all) s->Draw(); }",
        "void f(std::vector<Shape*> all) { all[0]->Draw(); }",
        "void f(std::list<Shape*> v) { std::list<Shape*>::iterator i = v.begin(); (*i)->Draw(); }",
        "typedef std::map<int, Shape*> M; void f(M m) { m.find(1)->second->Draw(); }",
        "void f(std::map<int, Shape> m) { for (auto& [key, s] : m) s.Draw(); }",
        "void f(void* s) { static_cast<Shape*>(s)->Draw(); }",
        "void f(Shape* s) { if (auto same = std::move(s)) [=]() { same->Draw(); }(); }",
        "template <class T> struct Box { T* item; }; void f(Box<Shape> b) { b.item->Draw(); }",
        "template <class T> void f(T* s) { s->Draw(); } void g(Shape* s) { f(s); }",
        "namespace s = shapes; using Any = s::Shape; void f(Any* s) { s->Draw(); }",
    ],
)
def test_receivers_keep_their_type(linked, body):
    assert linked(SHAPES + body).called("f") == {"Shape.Draw"}


@pytest.mark.parametrize(
    "statement",
    ["Lock a(x);", "Lock a(1);", "Lock a{x};", "Lock a;", "auto a = std::make_unique<Lock>(x);"],
)
def test_declaring_an_object_runs_its_constructor(linked, statement):
    code = linked(
        f"--- a.cc\nstruct Lock {{ Lock(int x = 0) {{}} }};\nvoid f(int x) {{ {statement} }}"
    )
    assert code.called("f") == {"Lock.Lock"}


def test_a_nested_class_defined_in_another_file_sees_its_holder(linked):
    code = linked("""
        --- table.h
        class Table { struct Rep; Rep* rep_; static void Check(); void Open(); };
        --- table.cc
        struct Table::Rep { void Load() { Check(); } };
        void Table::Check() {}
        void Table::Open() { rep_->Load(); }
    """)
    assert code.called("Table.Open") == {"Table.Rep.Load"}
    assert code.called("Table.Rep.Load") == {"Table.Check"}


def test_a_smart_pointer_keeps_its_own_methods(linked):
    code = linked("""
        --- a.cc
        struct Timer { void reset() {} void get() {} };
        void own(std::unique_ptr<Timer> timer) { timer.reset(); timer.get(); }
        void through(std::unique_ptr<Timer> timer) { timer->reset(); }
    """)
    assert code.called("own") == set()
    assert code.called("through") == {"Timer.reset"}


def test_overloads_are_chosen_by_their_arguments(linked):
    code = linked("""
        --- a.cc
        struct Node {};
        void show(int number) {}
        void show(const std::string& text) {}
        void show(Node* node) {}
        void number() { show(1); }
        void text() { show("a"); }
        void node(Node* node) { show(node); }
    """)
    assert [code.called(name) for name in ("number", "text", "node")] == [
        {"show(int)"},
        {"show(string)"},
        {"show(Node)"},
    ]


def test_an_unnamed_namespace_is_private_and_c_is_callable(linked):
    code = linked("""
        --- a.cc
        namespace { void hidden() {} }
        --- b.c
        void plain(void) {}
        --- main.cc
        extern "C" { void plain(); }
        int main() { hidden(); ::plain(); }
    """)
    assert code.callees("main") == {"b.c::plain"}


def test_pointers_to_members_in_a_table_link(linked):
    code = linked("""
        --- a.cc
        struct App {
          typedef int (App::*Action)(int);
          int Clean(int) {}
        };
        struct Tool { const char* name; App::Action action; };
        const Tool tools[] = { { "clean", &App::Clean } };
        void run(App app, const Tool* tool) { (app.*tool->action)(1); }
    """)
    assert code.called("run") == {"App.Clean"}


@pytest.mark.parametrize("suffix", [".c", ".cc"])
def test_broken_source_never_crashes_the_lowering(suffix):
    chance, lower = random.Random(1), languages.load("cpp").lower
    stray = ["\n#if", "\n#else", "\n#define", "{", "<", "/*", '"']
    words = SHAPES.replace("(", " ( ").split(" ") + stray
    for _ in range(200):
        text = " ".join(w if chance.random() < 0.9 else chance.choice(words) for w in words)
        assert lower(suffix, text).scopes


@pytest.mark.parametrize("macro", ["LIB_{}_DETAIL_NAMESPACE", "LIB_NAMESPACE_{}(detail)"])
def test_a_macro_that_names_its_namespace_opens_it(linked, macro):
    code = linked(f"""
        --- text.hpp
        {macro.format("BEGIN")}
        inline int width() {{ return 1; }}
        {macro.format("END")}
        inline int pad() {{ return detail::width(); }}
    """)
    assert code.called("pad") == {"width"}
