"""What is too long or too odd for the examples in the frameworks' own files."""

from tests.frameworks.test_examples import found_in


def test_a_long_chain_of_routes_keeps_its_prefix(linked):
    chain = "".join(f'.route("/n{number}", get(show))' for number in range(300))
    code = linked(f"""
        --- src/main.rs
        use axum::{{routing::get, Router}};
        fn show() {{}}
        fn main() {{ Router::new().nest("/api", Router::new(){chain}); }}
    """)
    assert found_in(code.index)["routes"] == {f"GET /api/n{n} -> show" for n in range(300)}


def test_a_router_in_an_inline_test_serves_nothing(linked):
    code = linked("""
        --- src/main.rs
        use axum::{routing::get, Router};
        fn show() {}
        fn main() { Router::new().route("/real", get(show)); }
        #[cfg(test)]
        mod tests {
            use super::*;
            fn app() { Router::new().route("/fake", get(show)); }
        }
    """)
    assert found_in(code.index)["routes"] == {"GET /real -> show"}


def test_an_unknown_prefix_is_shown_unless_the_whole_application_is_under_it(linked):
    def routes(root):
        code = linked(f"""
            --- src/main.rs
            #[rocket::get("/")]
            fn home() {{}}
            #[rocket::get("/notes")]
            fn notes() {{}}
            fn main() {{
                let base = settings::base();
                rocket::build()
                    .mount({root}, routes![home])
                    .mount([base, "/api"].concat(), routes![notes]);
            }}
            use rocket::routes;
        """)
        return found_in(code.index)["routes"]

    assert routes('[base, "/"].concat()') == {"GET / -> home", "GET /api/notes -> notes"}
    assert routes('"/"') == {"GET / -> home", "GET /…/api/notes -> notes"}


def test_a_handler_that_asks_an_unknown_host_does_not_ask_itself(linked):
    code = linked("""
        --- server/Cargo.toml
        [package]
        name = "server"
        --- server/src/main.rs
        use axum::{routing::get, Router};
        fn main() { Router::new().route("/api/image/{name}", get(images::show)); }
        --- images/Cargo.toml
        [package]
        name = "images"
        --- images/src/lib.rs
        pub fn show(store: &str) { reqwest::get(format!("{store}/image/original")); }
    """)
    found = found_in(code.index)
    assert found["routes"] == {"GET /api/image/{name} -> show"}
    assert found["links"] == set()
