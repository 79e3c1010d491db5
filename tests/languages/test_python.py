import pytest


@pytest.mark.parametrize("name", ['"on_{k}".format(k=kind)', '"on_" + kind', '"on_%s" % kind'])
def test_a_computed_name_in_a_variable_picks_members_by_its_start(linked, name):
    code = linked(f"""
        --- events.py
        class Events:
            def handle(self, kind):
                name = {name}
                getattr(self, name.lower())()
            def on_open(self): pass
            def close(self): pass
    """)
    assert code.called("Events.handle") == {"Events.on_open"}


def test_a_notebook_on_one_line_keeps_its_symbols_on_that_line(linked):
    code = linked(r"""
        --- study.ipynb
        {"cells":[{"cell_type":"code","source":["import many\n","def load(): pass\n"]}]}
    """)
    assert {(each.line, each.end_line) for each in code.index.symbols} == {(1, 1)}


def test_a_dotted_path_in_a_string_uses_its_definition(linked):
    project = linked("""
        --- settings.py
        PARTS = ["shop.parts.Auth", "shop.parts:serve", "other.parts.Unused", "parts.py"]
        --- shop/__init__.py
        --- shop/parts.py
        class Auth: ...
        class Unused: ...
        def serve(): ...
    """)
    names = ["Auth", "Unused", "serve"]
    used = [name for name in names if "settings.py" in str(project.index.explain(name))]
    assert used == ["Auth", "serve"]
    assert project.imports == {("settings.py", "shop/parts.py")}


def test_a_dotted_path_in_a_function_or_to_nothing_is_no_import(linked):
    project = linked("""
        --- settings.py
        LOGGER = "shop.parts.requests"
        def patched(): return "shop.parts.Auth"
        --- shop/__init__.py
        --- shop/parts.py
        class Auth: ...
    """)
    assert not project.imports


def test_a_literal_key_picks_only_its_own_value(linked):
    code = linked("""
        --- modes.py
        def read(): pass
        def write(): pass
        def skip(): pass
        TABLE = {"in": read, "out": write}
        def indexed(): TABLE["in"]()
        def got(): TABLE.get("out", skip)()
        def computed(key): TABLE[key]()
    """)
    assert code.called("indexed") == {"read"}
    assert code.called("got") == {"write", "skip"}
    assert code.called("computed") == {"read", "write"}


@pytest.mark.parametrize(
    "use", ["a, b = rows", "sum(rows)", "', '.join(rows)", "map(str, rows)", "[].extend(rows)"]
)
def test_consuming_an_object_iterates_over_it(linked, use):
    code = linked(f"""
        --- rows.py
        class Rows:
            def __iter__(self): yield 1
        def consume(rows: Rows): {use}
    """)
    assert code.called("consume") == {"Rows.__iter__"}


def test_import_module_follows_a_relative_name(linked):
    code = linked("""
        --- mixer/__init__.py
        --- mixer/echo.py
        def apply(): pass
        --- mixer/cli.py
        from importlib import import_module
        def main(): import_module(".echo", __package__).apply()
    """)
    assert code.called("main") == {"apply"}


def test_the_newest_syntax_is_no_error(linked):
    code = linked("""
        --- box.py
        lazy from lid import close
        type Pair[T = int] = tuple[T, T]
        class Box[T: (int, str) = int, *Ts = *tuple[int, ...]]:
            def shut[**P = [int]](self): close()
        --- lid.py
        def close(): pass
    """)
    assert code.called("Box.shut") == {"close"}
    assert not code.index.map().coverage.skipped


def test_a_slice_is_assigned_the_items_of_a_list(linked):
    code = linked("""
        --- steps.py
        def wash(): pass
        def run():
            steps = []
            steps[0:2] = [wash]
            for step in steps: step()
    """)
    assert code.called("run") == {"wash"}
