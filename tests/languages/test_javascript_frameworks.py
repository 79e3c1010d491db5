"""Calls that front-end frameworks and bundlers make possible."""

import pytest


def test_an_angular_template_calls_members_components_and_pipes(linked):
    project = linked("""
        --- cart.ts
        import { Component, inject, Pipe } from "@angular/core";
        class Cart { get total() { return 0; } unused() {} }
        @Pipe({ name: "money" }) class Money { transform() {} }
        @Component({ selector: "shop-row", template: "" }) class Row {}
        @Component({ selector: "other", template: "<p>clear()</p>" }) class Other { clear() {} }
        @Component({ selector: "shop-cart", templateUrl: "./cart.html" })
        class CartView { cart = inject(Cart); clear() {} ready() {} money() {} quoted() {} }
        --- cart.html
        @if (1 < 2 && ready()) {
          <shop-row (removed)="clear(); log('quoted()')">{{ cart?.total | money }}</shop-row>
        }
    """)
    assert project.called("CartView") == {
        *("CartView.clear", "CartView.ready", "Cart.total", "Money.transform", "Row")
    }
    assert project.called("Other") == set()


def test_the_actions_of_stores_are_called_through_their_hooks(linked):
    project = linked("""
        --- stores.ts
        import { create } from "zustand";
        import { devtools, persist } from "zustand/middleware";
        import { defineStore } from "pinia";
        export const useRadio = create<Radio>()(devtools(persist((set, get) => ({
          tune: () => get().mute(),
          mute: () => {},
        }))));
        export const useCart = defineStore("cart", { actions: { add() {}, clear() {} } });
        export const useUser = defineStore("user", () => { function leave() {} return { leave }; });
        --- main.ts
        import { useCart, useRadio, useUser } from "./stores";
        function dial() { const { tune } = useRadio(); tune(); }
        function quiet() { useRadio((state) => state.mute)(); }
        function shop() { useCart().add(); useUser().leave(); }
    """)
    assert project.called("dial") == {"tune"}
    assert project.called("tune") == project.called("quiet") == {"mute"}
    assert project.called("shop") == {"actions.add", "useUser", "useUser.leave"}


def test_nuxt_imports_by_folder_unless_a_name_is_taken(linked):
    project = linked("""
        --- nuxt.config.ts
        export default {};
        --- app/components/base/form/FormField.vue
        <template><input /></template>
        --- app/composables/use-sky.ts
        export default function () {}
        --- app/utils/text.ts
        export function shorten() {}
        --- server/utils/db.ts
        export function query() {}
        --- app/pages/index.vue
        <script setup>useSky(); query(); const each = (shorten) => shorten();</script>
        <template><lazy-base-form-field /></template>
        --- server/api/stars.ts
        export default function stars() { query(); useSky(); }
    """)
    assert project.imports == {
        ("app/pages/index.vue", "app/components/base/form/FormField.vue"),
        ("app/pages/index.vue", "app/composables/use-sky.ts"),
        ("server/api/stars.ts", "server/utils/db.ts"),
    }


@pytest.mark.parametrize(
    ("name", "alias"),
    [
        ("vite.config.ts", '{ "#units": fileURLToPath(new URL("./lib/units", import.meta.url)) }'),
        ("vite.config.js", '[{ find: "#units", replacement: resolve(lib, "units") }]'),
        ("webpack.config.js", '{ "#units": __dirname + "/lib/units/" }'),
        ("svelte.config.js", '{ "#units/*": "lib/units/*" }'),
    ],
)
def test_a_bundlers_alias_leads_to_its_folder(linked, name, alias):
    project = linked(f"""
        --- web/{name}
        const lib = resolve(__dirname, "lib");
        export default {{ resolve: {{ alias: {alias} }} }};
        --- web/main.js
        import "#units/convert";
        --- web/lib/units/convert.js
        export {{}};
    """)
    assert project.imports == {("web/main.js", "web/lib/units/convert.js")}


@pytest.mark.parametrize(
    "install",
    [
        "Vue.prototype.$books = new Books();",
        "app.config.globalProperties.$books = new Books();",
        'export default (context, inject) => inject("books", new Books());',
    ],
)
def test_a_vue_plugin_puts_its_service_on_every_component(linked, install):
    project = linked(f"""
        --- plugin.js
        import Vue from "vue";
        class Books {{ list() {{}} }}
        {install}
        --- Shelf.vue
        <script>export default {{ methods: {{ load() {{ this.$books.list(); }} }} }};</script>
    """)
    assert project.called("methods.load") == {"Books.list"}
