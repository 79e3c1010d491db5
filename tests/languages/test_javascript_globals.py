def test_classic_scripts_share_their_top_level_and_modules_do_not(linked):
    code = linked("""
        --- static/common.js
        function post(url) {}
        --- static/users.js
        function remove() { post("/users"); hidden(); }
        --- src/module.js
        function hidden() {}
        export function run() { post("/"); }
    """)
    assert code.called("remove") == {"post"}
    assert code.called("run") == set()
