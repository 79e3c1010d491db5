"""Each way in which a receiver gets its type, against a namesake that must stay unlinked."""

import pytest

STORES = """
--- stores.py
class Disk:
    def save(self): ...
class Memory:
    def save(self): ...
"""


def saved_by(linked, code):
    prologue = "from typing import *\nfrom stores import Disk, Memory\n"
    index = linked(f"{STORES}--- main.py\n{prologue}{code}\n")
    return {name for name in index.called("run") if name.endswith(".save")}


@pytest.mark.parametrize(
    "code",
    [
        "def run(store: Disk): store.save()",
        "def run(store: 'Optional[Disk]'): store.save()",
        "def run(store: Annotated[Disk, 1] | None): store.save()",
        "Store = Union[Disk, None]\ndef run(store: Store): store.save()",
        "def run():\n store = Disk()\n store.save()",
        "def make(): return Disk()\ndef run(): make().save()",
        "def make() -> Disk: ...\ndef run(): make().save()",
        "async def make(): return Disk()\nasync def run(): (await make()).save()",
        "def run(store): store.save()\nrun(Disk())",
        "def run(*, store=Disk()): store.save()",
        "def run(store): store.save()\ndef via(*args): run(*args)\nvia(Disk())",
        "def run(stores: list[Disk]):\n for store in stores: store.save()",
        "def run(stores: dict[Memory, Disk]): stores[1].save()",
        "def run(stores: dict[Memory, Disk]):\n for _, store in stores.items(): store.save()",
        "def run(pairs: list[tuple[str, Disk]]): dict(pairs)['a'].save()",
        "def run(pair: tuple[Memory, Disk]):\n _, store = pair\n store.save()",
        "def run():\n stores = []\n stores.append(Disk())\n stores.pop().save()",
        "def run():\n stores = {}\n stores[1] = Disk()\n stores.get(1).save()",
        "def run(): [store.save() for store in sorted([Disk()])]",
        "def run(stores: list[Disk]): sorted(stores, key=lambda store: store.save())",
        "def each():\n yield Disk()\ndef run(): next(each()).save()",
        "@contextmanager\ndef opened():\n yield Disk()\ndef run():\n with opened() as s: s.save()",
        "def run(store):\n if isinstance(store, Disk): store.save()",
        "def run(store):\n if not isinstance(store, Disk): return\n store.save()",
        "def run(kind):\n if issubclass(kind, Disk): kind().save()",
        "def run(store):\n match store:\n  case Disk(): store.save()",
        "from typing import cast\ndef run(store): cast(Disk, store).save()",
        "def run(kind: type[Disk]): kind().save()",
        "def same(x): return x\nsame(Memory())\ndef run(): same(Disk()).save()",
        "def same(x):\n y = x\n return y\nsame(Memory()).save()\ndef run(): same(Disk()).save()",
        "def first[T](xs: list[T]) -> T: ...\ndef run(a: list[Disk]): first(a).save()",
        "class Box[T]:\n def get(self) -> T: ...\ndef run(box: Box[Disk]): box.get().save()",
        "class A:\n store: Disk\ndef run(a: A): a.store.save()",
        "class A:\n store: Any\ndef run(): A(Disk()).store.save()",
        "class A: ...\ndef fill(a: A): a.store = Disk()\ndef run(a: A): a.store.save()",
        "class A:\n @property\n def store(self): return Disk()\ndef run(): A().store.save()",
        "store = None\ndef boot():\n global store\n store = Disk()\ndef run(): store.save()",
    ],
)
def test_the_receiver_is_found(linked, code):
    assert saved_by(linked, code) == {"Disk.save"}


@pytest.mark.parametrize(
    "code",
    [
        "def run(store): store.save()",
        "import shelve\ndef run(): shelve.open('x').save()",
        "from elsewhere import Store\ndef run(store: Store): store.save()",
        "store = Disk()\ndef run(store): store.save()",
        "class A:\n store = Disk()\n def inner(self):\n  global run\ndef run(): store.save()",
    ],
)
def test_an_unknown_receiver_stays_unlinked(linked, code):
    assert saved_by(linked, code) == set()


def test_a_visitors_method_is_given_only_the_node_that_it_is_named_for(linked):
    index = linked("""
        --- a.py
        class Node:
            def accept(self, visitor):
                getattr(visitor, "visit_" + type(self).__name__.lower())(self, Text())
        class Text(Node):
            def names(self): ...
        class CodeBlock(Node):
            def names(self): ...
        class Writer:
            def visit_text(self, node, title): node.names()
            def visit_code_block(self, node, title): node.names()
            def visit_node(self, node, title): title.names()
            def visit_any(self, node, title): node.names()
        Text().accept(Writer())
    """)
    assert index.called("Writer.visit_text") == {"Text.names"}
    assert index.called("Writer.visit_code_block") == {"CodeBlock.names"}
    assert index.called("Writer.visit_node") == {"Text.names"}
    assert index.called("Writer.visit_any") == {"Text.names", "CodeBlock.names"}


def test_a_decorators_wrapper_knows_the_receiver_of_the_method(linked):
    index = linked("""
        --- a.py
        def locked(method):
            def wrapper(self, item):
                self.lock()
                return method(self, item)
            return wrapper
        class Store:
            def lock(self): ...
            @locked
            def put(self, item): item.lock()
    """)
    assert index.called("locked.wrapper") == {"Store.lock", "Store.put"}
    assert index.called("Store.put") == set()
