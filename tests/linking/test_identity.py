"""A symbol's id and digest."""

SMALL = "void add(int count) { this.total += count; }"
LARGE = "void add(java.util.List<Item> items, String note) {}"


def identities(linked, *members):
    index = linked("--- Cart.java\nclass Cart {\n" + "\n".join(members) + "\n}\n").index
    return {symbol.id: symbol.digest for symbol in index.symbols if symbol.kind == "method"}


def test_reordering_overloads_changes_neither_their_ids_nor_their_digests(linked):
    before = identities(linked, SMALL, LARGE)
    assert set(before) == {"Cart.java::Cart.add(int)", "Cart.java::Cart.add(List[Item],String)"}
    assert identities(linked, "", LARGE, SMALL) == before


def test_an_edit_changes_the_digest_of_that_symbol_alone(linked):
    before = identities(linked, SMALL, LARGE)
    after = identities(linked, SMALL.replace("+=", "-="), LARGE)
    assert [key for key in before if before[key] != after[key]] == ["Cart.java::Cart.add(int)"]
