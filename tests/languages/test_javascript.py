"""What JavaScript and TypeScript calls resolve to."""

import random

import pytest

from cartographer import languages


def test_commonjs_exports_in_every_form(linked):
    project = linked("""
        --- main.js
        const whole = require("./whole"), { named, other: renamed } = require("./named");
        const relayed = require("./relay");
        function main() { whole(); whole.extra(); named(); renamed(); relayed.held(); }
        --- whole.js
        exports = module.exports = function whole() {};
        exports.extra = () => {};
        --- named.js
        function local() {}
        module.exports = { named() {}, other: local };
        --- relay.js
        module.exports = require("./held");
        --- held.js
        const api = { held() {} };
        module.exports = api;
    """)
    assert project.called("main") == {"whole", "extra", "named", "local", "api.held"}


def test_an_export_is_no_name_inside_its_own_file(linked):
    project = linked("""
        --- wrapper.js
        const parse = require("./parser");
        exports.parse = function () { parse(); };
        exports.setTimeout = function () { setTimeout(); };
        --- parser.js
        module.exports = function read() {};
    """)
    assert project.called("parse") == {"read"}
    assert project.called("setTimeout") == set()


def test_modules_of_both_kinds_import_each_other(linked):
    project = linked("""
        --- main.mjs
        import old, { two } from "./old.cjs";
        export async function main() {
          old.one(); two();
          const { later } = await import("./later.js");
          later();
        }
        --- old.cjs
        exports.one = () => {};
        exports.two = () => require("./later.js").default();
        --- later.js
        export function later() {}
        export default function usual() {}
    """)
    assert project.called("main") == {"one", "two", "later"}
    assert project.called("two") == {"usual"}


def test_a_barrel_passes_on_only_what_is_exported(linked):
    project = linked("""
        --- main.ts
        import { helper } from "./barrel";
        export function main() { helper(); }
        --- barrel.ts
        export * from "./first";
        export * from "./second";
        --- first.ts
        function helper() {}
        --- second.ts
        export const helper = () => {};
    """)
    assert project.callees("main") == {"second.ts::helper"}


def test_prototypes_make_classes(linked):
    project = linked("""
        --- shapes.js
        function Shape() { this.setUp(); }
        Shape.prototype.setUp = function () {};
        Object.assign(Shape.prototype, { area() { return this.side; }, draw });
        Object.defineProperties(Shape.prototype, { side: { get() {} } });
        function draw() { this.area(); }
        function Square() { Shape.call(this); }
        Square.prototype = Object.create(Shape.prototype);
        function Circle() { this.radius = 1; }
        util.inherits(Circle, Shape);
        function square() { new Square().draw(); }
        function circle() { new Circle().area(); }
    """)
    assert project.called("Shape.constructor") == {"Shape.setUp"}
    assert project.called("Square.constructor") == {"Shape.constructor"}
    assert project.called("Shape.area") == {"Shape.side"}
    assert project.called("draw") == {"Shape.area"}
    assert project.called("square") == {"Square.constructor", "draw"}
    assert project.called("circle") == {"Circle.constructor", "Shape.area"}


def test_call_apply_and_bind_reach_the_function_and_give_it_this(linked):
    project = linked("""
        --- main.js
        class Box { open() {} shut() {} call() {} }
        function opener() { this.open(); }
        function shutter() { this.shut(); }
        function applied() {}
        function main() { opener.call(new Box()); shutter.bind(new Box())(); applied.apply(null); }
        function literal() { new Box().call(1); }
    """)
    assert project.called("main") == {"Box", "opener", "shutter", "applied"}
    assert project.called("opener") == {"Box.open"}
    assert project.called("shutter") == {"Box.shut"}
    assert project.called("literal") == {"Box", "Box.call"}


def test_computed_keys_read_named_tables_and_no_other_object(linked):
    project = linked("""
        --- main.js
        const kInner = Symbol();
        const table = { add() {}, remove() {} };
        const other = { unrelated() {}, [kInner]: { deep() {} } };
        function dispatch(name) { table[name](); }
        function each() { for (const action of Object.values(table)) action(); }
        function pick(from, name) { return from[name]; }
        function generic() { pick(other, "x")(); }
        function hidden() { other[kInner].deep(); }
        class Walker { walk(kind) { this[`visit${kind}`](); } visitLeaf() {} rest() {} }
    """)
    assert project.called("dispatch") == project.called("each") == {"table.add", "table.remove"}
    assert project.called("generic") == {"pick"}
    assert project.called("hidden") == {"other.deep"}
    assert project.called("Walker.walk") == {"Walker.visitLeaf"}


def test_inner_names_hide_outer_ones_only_where_they_are_declared(linked):
    project = linked("""
        --- main.js
        function step() {}
        function hidden({ step }) { step(); }
        function hoisted() { step(); if (1) { var step; } }
        function seen() { { const step = 1; } try {} catch (step) {} step(); }
    """)
    assert project.called("hidden") == project.called("hoisted") == set()
    assert project.called("seen") == {"step"}


TYPED = """
    --- job.ts
    export class Job { run(): void {} }
    export class Other { run(): void {} }
    export function isJob(value: unknown): value is Job { return true; }
    export interface Holder<T> { item: T; make: () => T }
    export type Visit = (job: Job) => void;
    --- main.ts
    import { Job, Other, isJob, type Holder, type Visit } from "./job";
"""


@pytest.mark.parametrize(
    "code",
    [
        "function main(jobs: readonly Job[]) { for (const job of jobs) job.run(); }",
        "function main(jobs: Job[]) { jobs.filter(Boolean).map((job) => job.run()); }",
        "function main(jobs: Map<string, Job>) { jobs.get('a')?.run(); }",
        "function main(jobs: Map<string, Job>) { for (const [, job] of jobs) job.run(); }",
        "function main(jobs: Record<string, Job>, key: string) { jobs[key].run(); }",
        "function main([, job]: [Other, Job]) { job.run(); }",
        "async function main(job: Promise<Job>) { (await job).run(); }",
        "async function make() { return {} as Job; } const main = () => make().then(j => j.run());",
        "function main({ item }: Partial<Holder<Job>>) { item!.run(); }",
        "function main(holder: Holder<Job>) { holder.make().run(); }",
        "function main(job: Holder<Job>['item']) { job.run(); }",
        "function main<T extends Job>(job: T) { job.run(); }",
        "function main(any: Job | Other) { if (any instanceof Job) any.run(); }",
        "function main(any: Job | Other) { if (!isJob(any)) return; any.run(); }",
        "const main: Visit = (job) => job.run();",
        "function main(this: Job) { this.run(); }",
        "function main(...jobs: Job[]) { jobs[0].run(); }",
    ],
)
def test_types_choose_the_receiver(linked, code):
    called = linked(f"{TYPED}    {code}\n").called("main")
    assert called - {"isJob", "make"} == {"Job.run"}


def test_classes_interfaces_and_namespaces(linked):
    project = linked("""
        --- main.ts
        interface Store { save(): void }
        class Disk implements Store { save() {} }
        const memory: Store = { save() {} };
        class Base { constructor(protected store: Store) {} static make() {} get size() {} }
        class Service extends Base {
          constructor(store: Store) { super(store); }
          keep(a: string): void;
          keep(a: any) { this.store.save(); this.#log(); return this.size; }
          #log = () => Service.make();
        }
        namespace Tools.Text { export function trim() {} }
        function main() { Tools.Text.trim(); }
    """)
    saves = {"Store.save", "Disk.save", "memory.save"}
    assert project.called("Service.keep") == {*saves, "Service.#log", "Base.size"}
    assert project.called("Service.constructor") == {"Base.constructor"}
    assert project.called("Service.#log") == {"Base.make"}
    assert project.called("main") == {"trim"}


def test_components_keep_their_names_through_wrappers_and_types(linked):
    project = linked("""
        --- App.tsx
        import { memo, useCallback, Component } from "react";
        import type { Widget } from "elsewhere";
        const Row: Widget = memo(({ onPick }) => <li onClick={() => onPick()} />);
        class Legacy extends Component { render() { return null; } }
        function choose() {}
        export function App() {
          const save = useCallback(() => choose(), []);
          return <form onSubmit={save}><Row /><Legacy /><Item onPick={choose} /></form>;
        }
        const Item = ({ onPick }) => onPick();
    """)
    assert project.called("App") == {"App.save", "Row", "Legacy", "Legacy.render", "Item", "choose"}
    assert project.called("Item") == project.called("App.save") == {"choose"}


def test_a_wrapped_function_takes_its_name_after_the_wrappers_settings(linked):
    project = linked("""
        --- main.ts
        import { dual, memo, reduce } from "elsewhere";
        import * as Tools from "elsewhere";
        function work() {}
        export const counted = dual(2, (self, f) => work());
        export const tested = dual((args) => args[0], (self, other) => () => work());
        export const spaced = Tools.dual(2, (self, f) => work());
        export const Row = memo(() => [work(), work()], (a, b) => a);
        const local = dual(2, (self, f) => work());
        export function main() { counted(); tested(); spaced(); Row(); local(); }
        export const total = [1].reduce(0, (a, b) => a);
        const sum = reduce(0, (a, b) => a);
        const timer = setTimeout(() => main());
    """)
    wrapped = {"counted", "tested", "spaced", "Row", "local"}
    assert {each.name for each in project.index.symbols} == {"<module>", "work", "main", *wrapped}
    assert project.called("main") == wrapped
    assert all(project.called(name) == {"work"} for name in wrapped)
    assert project.called("<module>") == {"main"}


def test_variance_and_signatures_without_semicolons_are_read(linked):
    project = linked("""
        --- main.ts
        /** Holds a value, in A, for later. */
        export interface Box<in out A, out B> { open(): A }
        export const take: {
          <A>(box: Box<A, A>): Array<A> // The usual form.
          /** Curried. */
          <A>(): (box: Box<A, A>) => A
          <
            A
          >(box: A, more: A): A
        } = <A>(box: Box<A, A>) => box.open()
        export const later =
          <A>(box: Box<A, A>) => take(box)
    """)
    assert not project.index.problems
    assert project.called("later") == {"take"}
    assert project.called("take") == {"Box.open"}
    assert "Holds a value, in A, for later." in {each.doc for each in project.index.symbols}


def test_functions_and_objects_take_the_members_that_are_mixed_in(linked):
    project = linked("""
        --- main.js
        const mixin = require("elsewhere"), proto = require("./application");
        function create() {
          const app = function () { app.handle(); };
          mixin(app, proto, false);
          return app;
        }
        --- application.js
        const Router = require("./router"), app = module.exports = {};
        app.init = function () { this.router = new Router(); };
        app.handle = function () { this.router.dispatch(); this.router(); };
        --- router.js
        class Layer { run() {} }
        const proto = module.exports = function () {
          function router() {}
          Object.setPrototypeOf(router, proto);
          router.layer = new Layer();
          return router;
        };
        proto.dispatch = function () { this.layer.run(); };
    """)
    assert project.called("create.app") == {"handle"}
    assert project.called("handle") == {"dispatch", "proto.router"}
    assert project.called("dispatch") == {"Layer.run"}


def test_markup_calls_functions_and_components(linked):
    project = linked("""
        --- Page.vue
        <template>
          <!-- <Hidden /> -->
          <date-picker @change="save" :label="title()">save() {{ unused }}</date-picker>
        </template>
        <script>
        import DatePicker from "./Picker.svelte";
        export default {
          mounted() { this.save(); },
          methods: { save() {}, title() {}, unused() {} },
        };
        </script>
        --- Picker.svelte
        <script lang="ts">function pick(): void {} function label() {}</script>
        <button on:click={pick}>{label()}</button>
    """)
    assert project.called("Page.vue::template") == {
        "template",
        "default.methods.save",
        "default.methods.title",
    }
    assert project.called("default.mounted") == {"default.methods.save"}
    assert project.called("Picker.svelte::template") == {"pick", "label"}


def test_a_setup_script_runs_where_its_component_is_used(linked):
    project = linked("""
        --- Page.vue
        <script setup>
        import { onMounted } from "vue";
        import { useUser } from "./user";
        useUser();
        onMounted(() => load());
        function load() {}
        </script>
        <template><p /></template>
        --- user.js
        export function useUser() {}
    """)
    assert project.called("template") == {"useUser", "load"}


def test_symbols_carry_comments_and_visibility(linked):
    project = linked("""
        --- main.ts
        // Copyright Somebody

        /** @file Parses dates. */

        /** Reads one date. */
        export function read(text: string): Date;
        export function read(text: any) {}
        // Not for users.
        const helper = () => {};
    """)
    assert {symbol.name: (symbol.doc, symbol.public) for symbol in project.index.symbols} == {
        "<module>": ("Parses dates.", True),
        "read": ("Reads one date.", True),
        "helper": ("Not for users.", False),
    }


def test_calls_say_when_they_run(linked):
    project = linked("""
        --- main.js
        function always() {} function branch() {} function failure() {}
        function main(err, ready) {
          try { always(); } catch { failure(); }
          if (err) failure();
          ready && branch();
          work().catch(() => failure());
        }
    """)
    assert all(call.callee == f"main.js::{call.guard}" for call in project.index.calls)
    assert len(project.index.calls) == 5


@pytest.mark.parametrize("suffix", [".js", ".ts", ".tsx", ".vue"])
def test_broken_source_is_lowered_without_failing(suffix):
    language = languages.load("typescript")
    whole, chance = f"<script>{language.prelude.read_text()}{TYPED}</script>", random.Random(0)
    for _ in range(50):
        start = chance.randrange(len(whole))
        assert language.lower(suffix, whole[:start] + whole[start + chance.randrange(40) :]).scopes


def test_jsdoc_types_choose_the_receiver(linked):
    project = linked("""
        --- job.js
        module.exports = class Job { one() {} two() {} three() {} four() {} };
        --- main.js
        /** @typedef {import("./job")} Job */
        /** @import Same from "./job" */
        class Runner {
          /**
           * @param {string} name
           * @param {Job | null} job the job
           * @param {Same[]=} [rest]
           * @returns {Map<string, Job>}
           */
          run(name, job, rest) {
            /** @type {Job} */
            this.last = undefined;
            job.one(); rest[0].two(); this.last.three(); this.run().get(name).four();
          }
        }
    """)
    assert project.called("Runner.run") == {
        *("Job.one", "Job.two", "Job.three", "Job.four", "Runner.run")
    }


def test_a_function_in_either_branch_takes_the_variables_name(linked):
    project = linked("""
        --- main.js
        function write() {}
        const log = verbose ? () => write() : null;
        function main() { log(); }
    """)
    assert (project.called("main"), project.called("log")) == ({"log"}, {"write"})
