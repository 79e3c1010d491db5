"""Where JavaScript's imports lead, and what its packages and frameworks declare."""

import pytest

from cartographer import languages
from cartographer.sources import open_tree


def commands(project):
    return [each.command for each in project.index.map().project.commands]


@pytest.mark.parametrize(
    "root",
    [
        '--- package.json\n{"workspaces": ["packages/*", "!packages/old"]}',
        '--- package.json\n{"workspaces": {"packages": ["packages/**", "!packages/old"]}}',
        "--- package.json\n{}\n--- pnpm-workspace.yaml\n"
        "packages:\n  - 'packages/*' # all\n  - '!packages/old'\nignored:\n  - packages/old",
    ],
    ids=["npm", "yarn", "pnpm"],
)
def test_workspace_members_are_found_through_their_exports(linked, root):
    project = linked(f"""{root}
--- packages/app/package.json
{{"name": "app", "imports": {{"#own/*": "./own/*.js"}}}}
--- packages/app/main.ts
import "@shop/core"; import "@shop/core/tools/sum"; import "old"; import "#own/thing";
--- packages/app/own/thing.ts
--- packages/core/package.json
{{"name": "@shop/core", "exports": {{
  ".": {{"types": "./dist/index.d.ts", "import": "./dist/esm/index.mjs"}},
  "./tools/*": "./dist/helpers/*.js"}}}}
--- packages/core/src/index.ts
--- packages/core/src/helpers/sum.ts
--- packages/old/package.json
{{"name": "old"}}
--- packages/old/index.js
""")
    assert {imported for _, imported in project.imports} == {
        "packages/core/src/index.ts",
        "packages/core/src/helpers/sum.ts",
        "packages/app/own/thing.ts",
    }


def test_a_dependency_never_binds_to_a_local_namesake(linked):
    project = linked("""
        --- package.json
        {"dependencies": {"linked": "file:libs/linked"}}
        --- main.js
        require("events"); require("node:path"); require("unlisted"); require("linked");
        --- events.js
        --- path.js
        --- libs/unlisted/package.json
        {"name": "unlisted"}
        --- libs/unlisted/index.js
        --- libs/linked/package.json
        {"name": "linked", "main": "start.js"}
        --- libs/linked/start.js
    """)
    assert project.imports == {("main.js", "libs/linked/start.js")}


def test_specifiers_are_completed_as_the_tools_do(linked):
    project = linked("""
        --- package.json
        {}
        --- src/main.ts
        import "./both"; import "./typed.mjs"; import "./user.service"; import "@/aliased";
        import "./folder/"; import "./worker?worker"; import "./style.css";
        --- src/both.js
        --- src/both.d.ts
        --- src/both/index.js
        --- src/typed.mts
        --- src/user.service.ts
        --- src/aliased.vue
        --- src/folder.ts
        --- src/folder/index.tsx
        --- src/worker.ts
        --- src/style.ts
    """)
    assert {imported.removeprefix("src/") for _, imported in project.imports} == {
        *("both.js", "typed.mts", "user.service.ts", "aliased.vue", "folder/index.tsx", "worker.ts")
    }


def test_bad_manifests_are_reported_and_do_no_harm(linked):
    project = linked("""
        --- package.json
        {"name": 1, "bin": [2], "exports": [null, 3], "scripts": "no", "workspaces": 4}
        --- tsconfig.json
        {"extends": "./tsconfig.json", "compilerOptions": {"paths": {"a//*": ["./*",],},},} // end
        --- inner/tsconfig.json
        {broken
        --- inner/other.ts
        import "something";
        --- main.ts
        import "a//inner/other";
    """)
    assert project.imports == {("main.ts", "inner/other.ts")}
    assert [problem.path for problem in project.index.problems] == ["inner/tsconfig.json"]


@pytest.mark.parametrize(
    "start",
    [
        'import { createRoot } from "react-dom/client"; createRoot(node).render(<App />);',
        'import ReactDOM from "react-dom"; ReactDOM.render(<App />, node);',
        'import { createApp } from "vue"; createApp(App).mount("#app");',
        'import Vue from "vue"; new Vue({ render: (h) => h(App) }).$mount("#app");',
        "if (require.main === module) App();",
    ],
)
def test_the_file_that_starts_an_application_is_its_entry_point(linked, start):
    project = linked(f"""
        --- src/boot.jsx
        import App from "./App"; {start}
        --- src/App.jsx
        export default function App() {{}}
        --- src/stray.js
        import App from "./App"; App();
    """)
    assert project.entrypoints == ["src/boot.jsx::<module>"]


def test_a_start_script_names_its_program(linked):
    project = linked("""
        --- package.json
        {"scripts": {"start": "NODE_ENV=x node -r ./preload --inspect build/serve.js"}}
        --- preload.js
        --- src/serve.ts
        console.log();
    """)
    assert project.entrypoints == ["src/serve.ts::<module>"]


def test_a_library_offers_the_source_of_its_built_main(linked):
    project = linked("""
        --- package.json
        {"name": "tidy", "main": "dist/tidy.cjs.js"}
        --- src/tidy.ts
        export { sweep } from "./sweep";
        --- src/sweep.ts
        export function sweep() {}
        export function internal() {}
    """)
    assert project.entrypoints == ["src/sweep.ts::sweep"]


@pytest.mark.parametrize(
    ("lock", "expected"),
    [
        ("package-lock.json", ["npm install", "npm run build", "npm run dev", "npm test"]),
        ("pnpm-lock.yaml", ["pnpm install", "pnpm run build", "pnpm run dev", "pnpm test"]),
        ("bun.lock", ["bun install", "bun run build", "bun run dev", "bun run test"]),
    ],
)
def test_commands_use_the_projects_package_manager(linked, lock, expected):
    project = linked(f"""
        --- package.json
        {{"scripts": {{"build": "tsc", "test": "vitest", "dev": "vite"}}}}
        --- {lock}
        --- index.js
        export function run() {{}}
    """)
    assert commands(project) == expected


def test_the_placeholder_test_script_is_not_offered(linked):
    project = linked("""
        --- package.json
        {"scripts": {"test": "echo 'Error: no test specified' && exit 1"}}
        --- index.js
        export function run() {}
    """)
    assert commands(project) == ["npm install"]


def test_tests_are_outlined_by_their_imports():
    language = languages.load("javascript")
    source = """import a, {\n b } from "./a"\nconst c = require('./c')\n// require("./no")
        export * from "./d"; export const text = "./no"; it("x", () => import("./e"))"""
    kept = language.outline(source)
    assert {each.module for each in language.lower(".js", kept).imports} == {
        *("./a", "./c", "./d", "./e")
    }


@pytest.mark.parametrize("exported", ["{}", "merge(Object, {})"])
def test_lazy_getters_are_a_library_s_interface(linked, exported):
    members = '{ get build() { return require("./build"); } }'
    project = linked(f"""
        --- package.json
        {{"name": "bundler", "main": "index.js"}}
        --- index.js
        const merge = (base, more) => Object.defineProperties(base, describe(more));
        module.exports = {exported.format(members)};
        --- build.js
        const build = (options) => options;
        module.exports = build;
    """)
    assert project.entrypoints == ["build.js::build"]


def test_one_test_runs_with_the_script_s_configuration(repo):
    tree = open_tree(
        repo("""
            --- package.json
            {"name": "shop", "scripts": {"test": "jest --config=jest.json --coverage"}}
        """)
    )
    [package] = languages.load("javascript").survey(tree, []).packages
    assert package.test_one == "npx jest --config jest.json {path}"


def test_routers_mounted_in_a_loop_take_their_own_prefixes(linked):
    project = linked("""
        --- app.js
        const express = require("express");
        const app = express(), users = express.Router(), pets = express.Router();
        users.get("/me", function me() {});
        pets.get("/tame", function tame() {});
        const routes = [{ path: "/users", route: users }, { path: "/pets", route: pets }];
        routes.forEach((each) => app.use(each.path, each.route));
    """)
    assert set(project.handlers) == {"GET /users/me", "GET /pets/tame"}


def test_a_script_s_helper_does_not_stand_for_it(linked):
    project = linked("""
        --- package.json
        {"name": "tool", "bin": "tool.js"}
        --- tool.js
        const isInstalled = (name) => {
          const folder = name.trim();
          return folder.length > 0;
        };
        const run = (name) => require(name);
        if (isInstalled("cli")) run("cli");
    """)
    assert "tool.js::isInstalled" not in project.entrypoints
