"""What is still linked where a variable is given more objects than a cell can hold."""


def lines(template, count):
    return "".join(template.replace("#", str(number)) + "\n" for number in range(count))


def unrelated(count):
    return "--- a.py\n" + lines("class C#:\n    def run(self): ...", count)


def test_a_list_of_plug_ins_is_kept_whole(linked):
    listed = ", ".join(f"C{number}()" for number in range(30))
    index = linked(unrelated(30) + f"def main():\n    for each in [{listed}]: each.run()\n")
    assert {f"C{number}.run" for number in range(30)} <= index.called("main")


def test_too_many_objects_at_once_give_no_arbitrary_sample(linked):
    index = linked(unrelated(40) + "def use(it): it.run()\n" + lines("use(C#())", 40))
    assert index.called("use") == set()


def test_a_large_family_stands_for_its_nearest_common_class(linked):
    index = linked(
        "--- a.py\nclass Node: ...\nclass Tag(Node): ...\n"
        + "class Text(Node):\n    def run(self): ...\n"
        + lines("class C#(Tag):\n    def run(self): ...", 50)
        + "def use(it): it.run()\n"
        + lines("use(C#())", 50)
    )
    assert index.called("use") == {f"C{number}.run" for number in range(50)}


def test_lists_do_not_crowd_out_an_object(linked):
    index = linked(unrelated(1) + "def use(it): it.run()\n" + lines("use([#])", 40) + "use(C0())")
    assert index.called("use") == {"C0.run"}


def test_the_lists_that_many_overrides_return_keep_their_items(linked):
    index = linked(
        unrelated(2)
        + "class Node:\n    def parts(self): return [C0()]\n"
        + lines("class N#(Node):\n    def parts(self): return [C1()]", 20)
        + "def use(node: Node):\n    for part in node.parts(): part.run()\n"
    )
    assert {"C0.run", "C1.run"} <= index.called("use")


def test_a_declared_union_is_kept_whole(linked):
    union = ", ".join(f"C{number}" for number in range(40))
    index = linked(unrelated(40) + f"def use(it: Union[{union}]):\n    same = it\n    same.run()\n")
    assert len(index.called("use")) == 40


def test_a_method_with_too_many_overrides_is_still_called(linked):
    index = linked(
        "--- a.py\nclass Rule:\n    def run(self): ...\ndef use(rule: Rule): rule.run()\n"
        + lines("class C#(Rule):\n    def run(self): ...", 300)
    )
    assert index.called("use") == {"Rule.run"}


def test_a_computed_name_that_fits_too_many_methods_is_linked_to_none(linked):
    index = linked(
        "--- a.py\nclass Visitor:\n"
        + lines("    def visit_#(self): ...", 300)
        + "    def one(self, kind): getattr(self, 'visit_' + kind)()\n"
        + "    def other(self, kind): getattr(self, 'visit_29' + kind)()\n"
    )
    assert not index.called("Visitor.one")
    assert len(index.called("Visitor.other")) == 11


def test_every_row_of_a_long_table_is_kept(linked):
    index = linked(
        "--- a.py\n"
        + lines("def load#(): ...\ndef save#(): ...", 40)
        + "ROWS = [\n"
        + lines("(load#, save#),", 40)
        + "]\ndef main():\n    for load, _ in ROWS: load()\n"
    )
    assert index.called("main") == {f"load{number}" for number in range(40)}


def test_subclasses_of_a_bare_container_do_not_share_their_items(linked):
    index = linked(
        unrelated(2)
        + "class Left(list): ...\nclass Right(list): ...\n"
        + "left, right = Left(), Right()\nleft.append(C0())\nright.append(C1())\n"
        + "def main():\n    for each in left: each.run()\n"
    )
    assert index.called("main") == {"C0.run"}


def test_an_operator_with_many_overrides_is_linked_to_its_declaration(linked):
    index = linked(
        "--- a.py\nclass Term:\n    def __getitem__(self, other): ...\ndef use(a: Term): a[0]\n"
        + lines("class C#(Term):\n    def __getitem__(self, other): ...", 20)
    )
    assert index.called("use") == {"Term.__getitem__"}
