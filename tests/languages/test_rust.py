import pytest

from cartographer import languages
from cartographer.records.expressions import Collection, Text, plain_name

PACKAGE = """
    --- Cargo.toml
    [package]
    name = "shop"
"""
TYPES = """
    --- src/lib.rs
    use std::collections::HashMap;
    use std::sync::{Arc, Mutex};
    #[derive(Clone, Default)]
    pub struct Cart { total: u8 }
    impl Cart {
        fn new() -> Self { Cart { total: 0 } }
        fn total(&self) -> u8 { self.total }
    }
    struct Order;
    impl Order { fn total(&self) -> u8 { 0 } }
    enum Event { Filled(Order, Cart), Paid { cart: Cart } }
    struct Wrapper(Cart);
    impl std::ops::Deref for Wrapper { type Target = Cart; }
    async fn load() -> anyhow::Result<Cart> { Ok(Cart::new()) }
    fn each<F>(act: F) where F: Fn(&Cart) {}
"""


@pytest.mark.parametrize(
    ("parameter", "body"),
    [
        ("", "Cart::new().clone().total();"),
        ("", "Cart::default().total();"),
        ("", "load().await?.total();"),
        ("", "let c = Order; let c = Cart::new(); c.total();"),
        ("", "let c = Cart::new(); { let c = Order; } c.total();"),
        ("", "let mut all = Vec::new(); all.push(Cart::new()); all[0].total();"),
        ("", "for c in vec![Cart::new()] { c.total(); }"),
        ("", "each(|c| { c.total(); });"),
        ("c: &Box<Cart>", "Cart::total(c);"),
        ("c: Arc<Mutex<Cart>>", "c.lock().unwrap().total();"),
        ("c: Option<Cart>", "if let Some(c) = c { c.total(); }"),
        ("c: Result<Order, Cart>", "let Err(c) = c else { return }; c.total();"),
        ("c: &[Cart]", "c.iter().enumerate().map(|(_, c)| c.total());"),
        ("c: HashMap<Order, Cart>", "for (_, c) in &c { c.total(); }"),
        ("(_, c): (Order, Cart)", "c.total();"),
        ("c: Event", "match c { Event::Filled(_, c) => c.total(), _ => 0 };"),
        ("c: Event", "if let Event::Paid { cart } = c { cart.total(); }"),
        ("c: Wrapper", "c.total();"),
        ("c: Wrapper", "c.0.total();"),
        ("c: Cart", 'println!("{n}", n = c.total());'),
        ("c: Cart", "assert!(matches!(c.total(), 1 | 2));"),
        ("c: Cart", 'tracing::info!(sum = %c.total(), "paid");'),
    ],
)
def test_a_receiver_has_its_static_type(linked, parameter, body):
    called = linked(f"{PACKAGE}{TYPES}    fn check({parameter}) {{ {body} }}\n").called("check")
    assert {name for name in called if name.endswith("total")} == {"Cart.total"}


def test_paths_follow_the_module_tree(linked):
    repo = linked(f"""{PACKAGE}
    --- src/main.rs
    mod parse;
    #[path = "os/unix.rs"]
    mod system;
    mod outer {{ pub mod inner; pub fn inline() {{ super::top() }} }}
    cfg_net! {{ mod net; }}
    use parse::{{parse, words::{{self, Split as Cut}}}};
    fn top() {{}}
    fn main() {{
        use crate::outer::*;
        let parse = parse();
        words::count(); Cut::new(); parse::count(); system::name();
        inline(); inner::deep(); net::open();
    }}
    --- src/parse.rs
    pub mod words;
    pub use self::words::*;
    pub fn parse() {{}}
    --- src/parse/words.rs
    pub struct Split;
    impl Split {{ pub fn new() {{}} }}
    pub fn count() {{ super::super::top() }}
    --- src/os/unix.rs
    pub fn name() {{ crate::top() }}
    --- src/outer/inner.rs
    pub fn deep() {{}}
    --- src/net.rs
    pub fn open() {{}}
    """)
    assert repo.called("main") == {"parse", "count", "Split.new", "name", "inline", "deep", "open"}
    assert repo.called("count") == repo.called("name") == repo.called("inline") == {"top"}


def test_workspace_crates_are_found_by_dashed_and_renamed_names(linked):
    repo = linked("""
        --- Cargo.toml
        [workspace]
        members = ["crates/*"]
        --- crates/cli/Cargo.toml
        [package]
        name = "shop-cli"
        [[bin]]
        name = "shop"
        path = "start.rs"
        [dependencies]
        db = { package = "shop-storage", path = "../storage" }
        --- crates/cli/start.rs
        use shop_core::price;
        fn main() { price(); db::save(); }
        --- crates/core/Cargo.toml
        [package]
        name = "shop-core"
        --- crates/core/src/lib.rs
        mod money;
        pub use money::cost as price;
        --- crates/core/src/money.rs
        pub fn cost() {}
        --- crates/storage/Cargo.toml
        [package]
        name = "shop-storage"
        --- crates/storage/src/lib.rs
        pub fn save() {}
    """)
    assert repo.called("main") == {"cost", "save"}
    assert repo.entrypoints[0] == "crates/cli/start.rs::main"
    assert ("crates/cli/start.rs", "crates/core/src/lib.rs") in repo.imports


def test_traits_dispatch_and_concrete_types_do_not(linked):
    repo = linked(f"""{PACKAGE}
    --- src/lib.rs
    trait Shape {{
        fn area(&self) -> u8;
        fn describe(&self) {{ self.area(); }}
        fn unit() -> Self;
    }}
    struct Square;
    impl Shape for Square {{ fn area(&self) -> u8 {{ 0 }} fn unit() -> Self {{ Square }} }}
    struct Circle;
    impl Shape for Circle {{ fn area(&self) -> u8 {{ 0 }} }}
    struct Field;
    impl Field {{ fn area(&self) {{}} }}
    fn boxed(shape: Box<dyn Shape + Send>) {{ shape.area(); }}
    fn generic<S: Shape>(shape: S) {{ shape.area(); }}
    fn made<S>() where S: Shape {{ S::unit(); }}
    fn concrete(square: Square) {{ square.area(); square.describe(); }}
    """)
    everywhere = {"Shape.area", "Square.area", "Circle.area"}
    assert repo.called("boxed") == repo.called("generic") == everywhere
    assert repo.called("Shape.describe") == everywhere
    assert repo.called("made") == {"Shape.unit", "Square.unit"}
    assert repo.called("concrete") == {"Square.area", "Shape.describe"}


def test_the_impl_is_chosen_by_its_types(linked):
    repo = linked(f"""{PACKAGE}
    --- src/lib.rs
    use clap::ArgMatches;
    struct Price; struct Euros; struct Cents;
    impl From<Euros> for Price {{ fn from(euros: Euros) -> Self {{ Price }} }}
    impl From<Cents> for Price {{ fn from(cents: Cents) -> Self {{ Price }} }}
    trait Flags {{ fn flag(&self) {{}} }}
    impl Flags for ArgMatches {{}}
    fn convert(cents: Cents) {{ Price::from(cents); }}
    fn read(ours: &ArgMatches) {{ ours.flag(); }}
    fn ignore(other: &clap::Command) {{ other.flag(); }}
    """)
    assert repo.called("convert") == {"Price.from(Cents)"}
    assert repo.called("read") == {"Flags.flag"}
    assert repo.called("ignore") == set()


def test_packages_outside_the_build_neither_start_it_nor_take_its_names(linked):
    repo = linked(f"""{PACKAGE}
    --- src/main.rs
    fn main() {{ serde::save(); }}
    --- manual/Cargo.toml
    [package]
    name = "manual"
    --- manual/src/main.rs
    fn main() {{}}
    --- tests/fixture/Cargo.toml
    [package]
    name = "serde"
    --- tests/fixture/src/lib.rs
    pub fn save() {{}}
    """)
    assert repo.entrypoints == ["src/main.rs::main"]
    assert repo.called("src/main.rs::main") == set()


def test_a_call_in_a_macro_keeps_its_line(linked):
    repo = linked(f"""{PACKAGE}
    --- src/lib.rs
    fn size() {{}}
    fn show() {{
        assert!(true,
            "{{}}", format!("{{}}",
                size()));
        quote! {{ show() }};
    }}
    """)
    assert [(call.callee, call.line) for call in repo.index.calls] == [("src/lib.rs::size", 5)]


def test_inline_tests_are_tests_and_the_api_is_what_is_public(linked):
    repo = linked(f"""{PACKAGE}
    --- src/lib.rs
    /// Opens the shop.
    #[inline]
    pub fn open() {{}}
    pub(crate) fn prepare() {{}}
    #[cfg(not(test))]
    fn real() {{}}
    #[cfg(test)]
    mod tests {{
        use super::*;
        pub fn helper() {{}}
        #[test]
        fn opens() {{ open() }}
    }}
    """)
    symbols = {symbol.name: symbol for symbol in repo.index.symbols}
    assert {name for name, symbol in symbols.items() if symbol.test} == {"helper", "opens"}
    assert symbols["open"].doc == "Opens the shop."
    assert repo.called("opens") == {"open"}
    assert repo.entrypoints == ["src/lib.rs::open"]


def test_source_cut_off_anywhere_still_lowers():
    source = """use ::a::{self, b as c, d::*}; #[path = "x"] mod m;
    enum E<T: A> { V(T), W { a: T } }
    impl<T> Tr for &dyn S<T> where T: Fn(A) -> B { fn f(&self, (a, ..): X) -> Self::Y {
    match <T as A>::g::<u8>(a[0]) { S { a, b: [c @ ..] } if x => p!(q(1)),
    _ => S { a, ..b } } } }"""
    lower = languages.load("rust").lower
    assert not lower(".rs", source).has_errors
    assert not any(lower(".rs", source[:end]).faults for end in range(len(source)))


@pytest.mark.parametrize(
    "code",
    [
        'unsafe extern "C" { pub safe fn abs(n: i32); safe static A: u8; unsafe static B: u8; }',
        "fn old() { try!(open()); str![[1]]; m!(a ~ b $ c); }",
        "fn parts() { let S { #[cfg(unix)] mode, .. } = s; }",
        "fn case(#[from(a)] #[with(1)] (b, c): (u8, u8)) {}",
        "struct Unit<T> where T: Copy; fn f(a: &(dyn 'static + A)) {}",
    ],
)
def test_valid_syntax_that_the_grammar_lacks_is_no_error(code):
    assert not languages.load("rust").lower(".rs", code).has_errors


def test_attributes_and_macros_keep_their_arguments():
    source = """
    #[derive(Debug, diesel::Queryable)]
    #[cfg_attr(feature = "db", diesel(table_name = notes, primary_key(id, "day")))]
    struct Note { #[arg(long, env = "NAME")] name: String }
    fn show(id: u8) { info!(target = "web", "note {id}"); }
    table! { notes (id) { id -> Int4 } }
    """
    sites = languages.load("rust").lower(".rs", source).sites
    by_name = {plain_name(site.callee): site for site in sites}
    assert [plain_name(each) for each in by_name["derive"].arguments] == ["Debug", "Queryable"]
    assert by_name["diesel"].keywords == {
        "table_name": Text("notes"),
        "primary_key": Collection("tuple", (Text("id"), Text("day"))),
    }
    assert by_name["arg"].arguments == [Text("long")]
    assert by_name["arg"].keywords == {"env": Text("NAME")}
    assert by_name["info"].arguments == [Text("note {id}")]
    assert set(by_name["info"].keywords) == {"target", "id"}
    assert by_name["table"].arguments == [Text(" notes (id) { id -> Int4 } ")]


@pytest.mark.parametrize(("edition", "expected"), [("", {"trim"}), ('edition = "2021"', set())])
def test_only_in_edition_2015_a_use_starts_at_the_root(linked, edition, expected):
    repo = linked(f"""
        --- Cargo.toml
        [package]
        name = "shop"
        {edition}
        --- src/lib.rs
        mod common;
        mod reader;
        --- src/common.rs
        pub fn trim() {{}}
        --- src/reader.rs
        use common::trim;
        fn read() {{ trim(); }}
    """)
    assert repo.called("read") == expected
