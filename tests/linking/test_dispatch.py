"""Inheritance, functions as values, and syntax that calls without saying so."""


def rules(index, caller):
    calls = [call for call in index.index.calls if call.caller.endswith(f"::{caller}")]
    return {call.callee.partition("::")[2]: call.rule for call in calls}


def test_a_base_links_to_its_overrides_and_an_exact_object_does_not(linked):
    index = linked("""
        --- shapes.py
        class Shape:
            def area(self): ...
        class Disc(Shape):
            def area(self): ...
        class Ring(Disc): ...
        class Stranger:
            def area(self): ...
        def any_shape(shape: Shape): shape.area()
        def one_shape(): Ring().area()
    """)
    assert rules(index, "any_shape") == {"Shape.area": "receiver", "Disc.area": "override"}
    assert rules(index, "one_shape") == {"Ring": "constructor", "Disc.area": "receiver"}


def test_super_follows_the_method_resolution_order(linked):
    index = linked("""
        --- diamond.py
        class Top:
            def go(self): ...
        class Left(Top): ...
        class Right(Top):
            def go(self): ...
        class Bottom(Left, Right):
            def go(self): super().go()
        class Mixin:
            def go(self): super().go()
        class Mixed(Mixin, Top): ...
    """)
    assert index.called("Bottom.go") == {"Right.go"}
    assert index.called("Mixin.go") == {"Top.go"}


def test_a_protocol_reaches_the_classes_of_its_shape(linked):
    index = linked("""
        --- sinks.py
        from typing import Protocol
        class Sink(Protocol):
            def put(self, item): ...
        class File:
            def put(self, item): ...
        class Golfer:
            def put(self, ball, hole): ...
        def drain(sink: Sink): sink.put(1)
    """)
    assert index.called("drain") == {"Sink.put", "File.put"}


def test_functions_flow_through_tables_registries_and_computed_names(linked):
    index = linked("""
        --- tools.py
        import threading
        def upper(): ...
        def lower(): ...
        TABLE = {"upper": upper}
        HOOKS = []
        def hook(function):
            HOOKS.append(function)
            return function
        @hook
        def on_save(): ...
        class Visitor:
            def visit(self, node): getattr(self, f"visit_{node.kind}")(node)
            def visit_name(self, node): ...
            def other(self, node): ...
        def by_table(name): TABLE[name]()
        def by_registry():
            for each in HOOKS: each()
        def by_thread(): threading.Thread(target=lower)
    """)
    assert rules(index, "by_table") == {"upper": "callback"}
    assert rules(index, "by_registry") == {"on_save": "callback"}
    assert rules(index, "Visitor.visit") == {"Visitor.visit_name": "callback"}
    assert rules(index, "by_thread") == {"lower": "handed"}


def test_properties_and_operators_are_calls(linked):
    index = linked("""
        --- bag.py
        class Bag:
            @property
            def size(self): ...
            @size.setter
            def size(self, value): ...
            def __enter__(self): return self
            def __exit__(self, *details): ...
            def __getitem__(self, key): ...
            def __call__(self): ...
        def read(bag: Bag): return bag.size
        def write(bag: Bag): bag.size = 1
        def use(bag: Bag):
            with bag as same:
                same["key"]
                same()
    """)
    assert rules(index, "read") == {"Bag.size()": "property"}
    assert rules(index, "write") == {"Bag.size(value)": "property"}
    assert index.called("use") == {
        "Bag.__enter__",
        "Bag.__exit__",
        "Bag.__getitem__",
        "Bag.__call__",
    }


def test_tests_do_not_change_what_the_source_calls(linked):
    index = linked("""
        --- app.py
        class Mailer:
            def send(self): ...
        def notify(mailer: Mailer, done):
            mailer.send()
            done()
        --- tests/test_app.py
        from app import Mailer, notify
        class Fake(Mailer):
            def send(self): ...
        def finished(): ...
        def test_notify(): notify(Fake(), finished)
    """)
    assert index.called("notify") == {"Mailer.send"}
    assert "notify" in index.called("test_notify")


def test_a_wildcard_takes_only_what_is_exported(linked):
    index = linked("""
        --- listed.py
        __all__ = ["shown"]
        def shown(): ...
        def unlisted(): ...
        --- plain.py
        def public(): ...
        def _private(): ...
        --- main.py
        from listed import *
        from plain import *
        def main(): shown(), unlisted(), public(), _private()
    """)
    assert index.called("main") == {"shown", "public"}


def test_a_wrapper_of_many_functions_does_not_give_one_callers_code_to_another(linked):
    users = "".join(
        f"def work{n}(): ...\ndef load{n}(): return work{n}\ndef use{n}(): once(load{n})()()\n"
        for n in range(6)
    )
    index = linked(f"""--- app.py
class Reply:
    def send(self): ...
def once(load):
    def cached(): return load()
    return cached
{users}
def page(): return Reply()
def serve(): once(page)().send()
""")
    assert index.called("use5") == {"once", "once.cached"}
    assert "Reply.send" in index.called("serve")


def test_an_operator_in_code_that_takes_any_object_is_no_call(linked):
    kinds = "".join(
        f"class Kind{n}:\n    def __str__(self): ...\nlog(Kind{n}())\n" for n in range(20)
    )
    index = linked(f"""--- app.py
def log(value): print(str(value))
def label(): return str(Kind0())
{kinds}
""")
    assert index.called("log") == set()
    assert index.called("label") == {"Kind0", "Kind0.__str__"}


def test_a_class_passes_through_a_configured_wrapper_but_not_through_a_plain_call(linked):
    index = linked("""
        --- app.jsx
        import { connect, query } from "library";
        class App { render() {} }
        class User { static first() {} }
        const Connected = connect(state => state)(App);
        export function main() { return <Connected />; }
        export function load() { return query(User).first(); }
    """)
    assert index.called("main") == {"App", "App.render"}
    assert index.called("load") == set()
