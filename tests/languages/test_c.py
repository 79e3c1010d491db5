import pytest

from cartographer import languages
from cartographer.records.facts import Function
from cartographer.sources import open_tree
from tests.support import Linked


def functions(text, suffix=".c"):
    facts = languages.load("c").lower(suffix, text)
    assert not facts.has_errors
    return {each.name: each for each in facts.scopes if type(each) is Function and each.name}


def package_of(folder):
    tree = open_tree(folder)
    paths = [path for path in tree.paths if path.endswith((".c", ".h"))]
    return languages.load("c").survey(tree, paths).packages[0]


def test_includes_search_beside_the_file_and_in_declared_folders(linked):
    code = linked("""
        --- Makefile
        CFLAGS = -Iapi
        --- src/main.c
        #include <string.h>
        #include <zlib.h>
        #include <pump.h>
        #include "util.h"
        #include "../common/log.h"
        // #include "old.h"
        #if 0
        #include "old.h"
        #endif
        --- api/pump.h
        --- api/string.h
        --- src/zlib.h
        --- src/util.h
        --- src/old.h
        --- other/util.h
        --- common/log.h
    """)
    assert {target for _, target in code.imports} == {"api/pump.h", "src/util.h", "common/log.h"}


def test_a_static_prototype_hides_its_definition_and_a_header_shares_its_own(linked):
    code = linked("""
        --- a.c
        static int hidden(void);
        int hidden(void) { return 1; }
        --- b.h
        static inline int shared(void) { return 1; }
        --- main.c
        #include "b.h"
        int main(void) { return hidden() + shared(); }
    """)
    assert code.callees("main") == {"b.h::shared"}


def test_a_stub_for_a_missing_feature_gives_way_to_the_definition(linked):
    code = linked("""
        --- app/trace.h
        #ifdef TRACING
        void trace(void);
        #else
        static inline void trace(void) {}
        #endif
        --- lib/trace.c
        void trace(void) {}
        --- app/main.c
        int main(void) { trace(); }
    """)
    assert code.callees("main") == {"lib/trace.c::trace"}


def test_function_pointers_in_tables_link_by_field(linked):
    code = linked("""
        --- io.h
        typedef struct methods methods_t;
        typedef int (*closer)(void);
        struct hooks { void (*before)(void); };
        struct methods { int version; int (*read)(void); closer close; struct hooks hooks; };
        typedef struct { const methods_t *methods; } File;
        --- disk.c
        static int disk_read(void) {}
        static int disk_close(void) {}
        static void prepare(void) {}
        static const methods_t disk = { 1, disk_read, disk_close };
        static struct methods all[] = { [1] = { .hooks = { .before = prepare } } };
        --- memory.c
        static int memory_read(void) {}
        static int memory_close(void) {}
        static struct methods memory = { .read = &memory_read };
        void setup(File *file) { file->methods->close = memory_close; }
        --- io.c
        int io_read(File *file) { return file->methods->read(); }
        int io_close(File *file) { return (*file->methods->close)(); }
        void io_prepare(struct methods *methods) { methods->hooks.before(); }
    """)
    assert code.called("io_read") == {"disk_read", "memory_read"}
    assert code.called("io_close") == {"disk_close", "memory_close"}
    assert code.called("io_prepare") == {"prepare"}


def test_arrays_globals_and_arguments_carry_functions(linked):
    code = linked("""
        --- run.c
        static void add(void) {}
        static void list(void) {}
        static void stop(void) {}
        static void (*steps[])(void) = { add, list };
        static const struct { const char *name; void (*run)(void); } commands[] = {{"x", stop}};
        void (*on_exit_hook)(void);
        void step(int i) { steps[i](); }
        void command(int i) { commands[i].run(); }
        void leave(void) { on_exit_hook(); }
        void each(void (*visit)(void)) { visit(); }
        --- main.c
        static void bye(void) {}
        static void show(void) {}
        int main(void) { on_exit_hook = bye; each(show); }
    """)
    assert code.called("step") == {"add", "list"}
    assert code.called("command") == {"stop"}
    assert code.called("leave") == {"bye"}
    assert code.called("each") == {"show"}


def test_a_local_hides_a_function_but_not_a_struct(linked):
    code = linked("""
        --- main.c
        struct page { void (*release)(void); };
        void drop(void) {}
        void done(void) {}
        struct page first = { drop };
        void put(struct page *page, void (*done)(void)) { page->release(); done(); }
    """)
    assert code.called("put") == {"drop"}


def test_macros_that_call_are_steps_and_macros_that_declare_are_expanded(linked):
    code = linked(r"""
        --- log.h
        #define LOG(text) do { /* One line. */ \
            write_log(#text); \
        } while (0)
        #define TWICE(x) ((x) + (x))
        #define old_name new_name
        --- main.c
        struct driver { void (*start)(void); };
        void write_log(const char *text) {}
        void new_name(void) {}
        #define DRIVER(name) \
            static void name##_start(void) {} \
            struct driver name = { name##_start };
        DRIVER(usb)
        void boot(struct driver *driver) { LOG(TWICE(1)); old_name(); driver->start(); }
    """)
    assert code.called("boot") == {"LOG", "new_name", "usb_start"}
    assert code.called("LOG") == {"write_log"}


@pytest.mark.parametrize(
    "head",
    [
        "API int run(void)",
        "API_FUNC(int) run(void)",
        "API_FUNC(int)\nrun(void)",
        "API_FUNC(const struct item *)\nrun(void)",
        "static NOINLINE Thing *run(void)",
        "int CDECL run(int a UNUSED)",
        "static int __init run(char __user *name)",
        "void run(void) __acquires(lock)",
        "__attribute__((cold, format(printf, 1, 2))) void run(void)",
        "DEFINE_LIST(things)\nBOOL\nrun(void)",
        "static inline __u32 run(void)",
        "int run(a) int a;",
        "#ifdef WIDE\nint run(wchar_t *a)\n#else\nint run(char *a)\n#endif\n",
    ],
)
def test_macros_around_a_head_do_not_hide_the_function(head):
    assert list(functions(f"{head} {{ work(); }}\nvoid after(void) {{}}\n")) == ["run", "after"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_branches_that_split_a_function_keep_lines_and_comments(newline):
    text = """/* Runs "it". */
void run(int a) {
#ifdef FAST
  if (a) {
#else
  if (!a) {
#endif
    puts("} /* \\" #if");
  }
}
#if 0
This isn't code {
#elif WINDOWS
void windows(void) {}
#else
void posix(void) {}
#endif
"""
    found = functions(text.replace("\n", newline))
    lines = {name: (each.line, each.end_line) for name, each in found.items()}
    assert lines == {"run": (2, 10), "windows": (14, 14), "posix": (16, 16)}
    assert found["run"].doc == 'Runs "it".'


def test_a_function_that_is_never_closed_does_not_swallow_the_next():
    text = "void run(void) {\n  BEGIN(a) { if (a) {\n}\nvoid after(void) {\n}\n"
    scopes = languages.load("c").lower(".c", text).scopes
    assert [each.line for each in scopes if type(each) is Function and each.name == "after"] == [4]


def test_only_unmatched_braces_count_as_syntax_errors():
    lower = languages.load("c").lower
    assert not lower(".c", "void f(void) { SWAP(char *, a, b); }").has_errors
    assert lower(".c", "void f(void) { if (a) {").has_errors


def test_a_header_is_cpp_only_if_its_code_is():
    assert list(functions("class A { public: void run() {} };", ".h")) == ["run"]
    c_only = "/* No std::new. */\nstatic int new(int class) { return class; }"
    assert list(functions(c_only, ".h")) == ["new"]


def test_code_after_an_error_label_is_failure_handling(linked):
    code = linked("""
        --- main.c
        void work(void) {} void undo(void) {} void report(void) {}
        int main(void) { work(); return 0; error: undo(); report(); }
    """)
    guards = {call.callee: call.guard for call in code.index.calls}
    assert guards == {
        "main.c::work": "always",
        "main.c::undo": "failure",
        "main.c::report": "failure",
    }


LIBRARY = """
--- src/pump.h
int pump_start(void);
--- src/private.h
int helper(void);
--- src/pump.c
int helper(void) { return 1; }
int pump_start(void) { return helper(); }
--- src/cli.c
int main(void) { return pump_start(); }
"""


@pytest.mark.parametrize(
    ("manifests", "build", "test"),
    [
        (
            "--- CMakeLists.txt\nproject(water C)\nset(MAIN src/cli.c) # The program.\n"
            "add_executable(${PROJECT_NAME} ${MAIN})\nenable_testing()\n"
            "install(FILES src/pump.h DESTINATION include)",
            "cmake -B build && cmake --build build",
            "cmake --build build && ctest --test-dir build",
        ),
        (
            "--- meson.build\nproject('water', 'c')\nmain = files('src/cli.c')\n"
            "executable('water', main, install: true)\ninstall_headers('src/pump.h')",
            "meson setup build && meson compile -C build",
            "meson test -C build",
        ),
        (
            "--- configure.ac\nAC_INIT([water], [1.0])\n--- Makefile.am\nbin_PROGRAMS = water\n"
            "water_SOURCES = src/pump.c \\\n src/cli.c\ninclude_HEADERS = src/pump.h",
            "autoreconf -i && ./configure && make",
            "make check",
        ),
    ],
)
def test_manifests_give_the_name_commands_program_and_api(repo, manifests, build, test):
    folder = repo(LIBRARY + manifests)
    package = package_of(folder)
    assert package.name == "water"
    assert [each.command for each in package.commands] == [build, test]
    assert [each.name for each in package.launchers] == ["water"]
    assert set(Linked(folder).entrypoints) == {"src/cli.c::main", "src/pump.c::pump_start"}


def test_a_makefile_gives_commands_and_the_headers_it_installs(repo):
    makefile = "--- Makefile\nHEADERS = pump.h\ncheck:\n\t./check\ninstall:\n"
    install = "\tcd src && install water $(HEADERS) /usr\nwater$(EXE): out/cli.o out/pump.o\n"
    package = package_of(repo(LIBRARY + makefile + install))
    assert [each.command for each in package.commands] == ["make", "make check"]
    assert package.public_modules == ("src/pump.h",)
    assert [(each.name, each.module) for each in package.launchers] == [("water", "src/cli.c")]


def test_templates_of_headers_are_source_and_rows_of_tables_are_expanded(linked):
    code = linked("""
        --- api.h.in
        struct vfs { const char *name; int (*open)(void); };
        --- unix.c
        #include "api.h"
        static int unix_open(void) {}
        void setup(void) {
          #define VFS(name) { name, unix_open }
          static struct vfs all[] = { VFS("a"), VFS("b") };
        }
        int start(struct vfs *vfs) { return vfs->open(); }
    """)
    assert code.imports == {("unix.c", "api.h.in")}
    assert code.called("start") == {"unix_open"}


def test_a_header_that_redirects_malloc_does_not_capture_other_files(linked):
    code = linked("""
        --- debug.h
        #define malloc(size) checked_malloc(size)
        --- main.c
        int main(void) { malloc(1); }
    """)
    assert code.called("main") == set()


def test_a_damaged_function_may_close_inner_braces_at_the_margin():
    found = functions(
        "int run(int op){\n  switch( op ){\ncase 1: {\n  one(1 2 3);\n}\n"
        "case 2: {\n  two();\n}\n  }\n}\nvoid after(void){\n}\n"
    )
    assert {name: (each.line, each.end_line) for name, each in found.items()} == {
        "run": (1, 10),
        "after": (11, 12),
    }


@pytest.mark.parametrize(
    "damage", ["when (a) of [ ( : ", "else ) ) case ? ] struct (", "x = ( ( ( [ if", "@ < ( do"]
)
def test_a_body_that_no_grammar_reads_keeps_its_function_and_calls(linked, damage):
    code = linked(f"""
--- main.c
void before(void) {{
}}
int run(int a) {{
  before();
  {damage}
  {{ {damage} }}
}}
void after(void) {{
  run(1);
}}
""")
    calls = {(call.caller, call.callee) for call in code.index.calls}
    assert calls >= {("main.c::run", "main.c::before"), ("main.c::after", "main.c::run")}


def test_a_kernel_starts_without_main_and_may_call_its_start(linked):
    code = linked("""
        --- init.c
        void start_kernel(void) {}
        --- boot.c
        void boot(void) { start_kernel(); }
    """)
    assert code.entrypoints[0] == "init.c::start_kernel"
    assert code.called("boot") == {"start_kernel"}


def test_an_installed_header_is_told_by_its_name_only_if_that_is_unique(repo):
    tree = open_tree(
        repo("""
        --- Makefile
        install:
        \t$(call do_install,lib/perf/map.h,$(prefix)/include)
        \tcd src && install core.h only.h $(prefix)/include
        --- lib/perf/map.h
        --- mm/map.h
        --- src/core.h
        --- net/core.h
        --- src/only.h
    """)
    )
    headers = [path for path in tree.paths if path.endswith(".h")]
    [package] = languages.load("c").survey(tree, headers).packages
    assert package.public_modules == ("lib/perf/map.h", "src/only.h")


@pytest.mark.parametrize(
    "definition",
    [
        "#define trace(n) ((void)(n))",
        "#define trace(n) puts(n)",
        "#ifdef DEBUG\n#define trace(n) puts(n)\n#else\n#define trace(n)\n#endif",
        "static inline void trace(int n) {}",
    ],
)
def test_a_header_hides_a_function_only_from_the_files_that_include_it(linked, definition):
    code = linked(f"""
--- quiet.h
#ifndef QUIET_H
#define QUIET_H
{definition}
#endif
--- all.h
#include "quiet.h"
--- motor.c
#include "all.h"
void spin(void) {{ trace(1); }}
--- console.c
void trace(int n) {{}}
--- poll.c
void poll_once(void) {{ trace(1); }}
""")
    assert "console.c::trace" not in code.callees("spin")
    assert code.callees("poll_once") == {"console.c::trace"}


def test_a_shared_main_reaches_the_function_that_each_program_defines(linked):
    programs = [f"{name}.c" for name in ("daemon", "fetch", "push", "shell")]
    code = linked(
        "--- common.c\nint main(int argc) { return run(argc); }\n"
        + "".join(f"--- {path}\nint run(int argc) {{ return 0; }}\n" for path in programs)
    )
    assert code.callees("main") == {f"{path}::run" for path in programs}


def test_runs_of_constants_and_tables_of_numbers_keep_the_lines_after_them():
    found = functions(
        "#define LOW 1\n\n#define HIGH (1 << 4)\n#define RESET() clear()\n"
        "int gains[][2] =\n{\n{ LOW, 0x1f },\n{ HIGH, -2 },\n};\n"
        "void start(void) {}\n"
    )
    assert {name: each.line for name, each in found.items()} == {"RESET": 4, "start": 10}


def test_a_table_with_a_function_among_its_numbers_is_read():
    facts = languages.load("c").lower(".c", "void *vectors[] = { 0, LOW, Reset_handler, 0 };")
    assert [each.expression.name for each in facts.mentions] == ["Reset_handler"]
