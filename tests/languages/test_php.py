import pytest

from cartographer import languages

STORE = r"""
--- src/Store.php
<?php
namespace Shop;
class Store {
    public function save() {}
    public static function open(): static { return new static(); }
}
--- src/Other/Store.php
<?php
namespace Shop\Other;
class Store { public function save() {} }
"""


@pytest.mark.parametrize(
    "body",
    [
        r"function run(Store $s) { $s->save(); }",
        r"function run(?\Shop\Store $s) { $s?->save(); }",
        r"function run($s) { if ($s instanceof Store) { $s->save(); } }",
        r"function run($s) { if (!$s instanceof Store) { return; } $s->save(); }",
        r"/** @param Store[] $all */ function run($all) { foreach ($all as $s) $s->save(); }",
        "/** @param array<int, Store> $all */ function run(array $all) { $all[0]->save(); }",
        "/** @param list<Store> $a */ function run($a) { array_map(fn($s) => $s->save(), $a); }",
        r"function run($x) { /** @var Store $s */ $s = $x->get(); $s->save(); }",
        r"/** @return Store|null */ function pick() {} function run() { pick()->save(); }",
        r"function run() { Store::open()->save(); }",
        r"function run() { app(Store::class)->save(); }",
        r"function run(Store $s) { $all = []; $all['a'] = $s; end($all)->save(); }",
        r"function run(Store $s) { $f = $s->save(...); $f(); }",
        r"function run(Store $s) { $all = [[$s]]; array_merge(...$all)[0]->save(); }",
        r"use Shop as S; function run(S\Store $s) { $s->save(); }",
    ],
)
def test_a_receiver_gets_its_class(linked, body):
    callees = linked(f"{STORE}--- src/run.php\n<?php\nnamespace Shop;\n{body}\n").callees("run")
    assert {each for each in callees if "save" in each} == {"src/Store.php::Store.save"}


def test_traits_parents_and_interfaces(linked):
    index = linked(r"""
        --- app.php
        <?php
        interface Sends { function send(); }
        trait Logs { function log() {} }
        class Base { function log() {} function boot() {} }
        class Mailer extends Base implements Sends {
            use Logs;
            function boot() { parent::boot(); }
            function send() { $this->log(); array_map([$this, 'boot'], []); }
        }
        function run(Sends $sender) { $sender->send(); }
    """)
    assert index.called("Mailer.boot") == {"Base.boot"}
    assert index.called("Mailer.send") == {"Logs.log", "Mailer.boot"}
    assert index.called("run") == {"Sends.send", "Mailer.send"}


def test_a_global_name_is_not_the_namespace_s_own(linked):
    index = linked(r"""
        --- src/Exception.php
        <?php
        namespace Shop;
        class Exception extends \Exception {}
        function local() {}
        --- src/helpers.php
        <?php
        function helper() {}
        --- src/run.php
        <?php
        namespace App;
        use function Shop\local;
        function run() { helper(); local(); throw new \Exception(); }
    """)
    assert index.called("run") == {"helper", "local"}


def test_a_composer_binary_is_an_entry_point(linked):
    index = linked(r"""
        --- composer.json
        {"name": "made-up/tool", "bin": ["bin/tool"]}
        --- bin/tool
        #!/usr/bin/env php
        <?php
        require dirname(__DIR__) . '/src/start.php';
        start();
        --- src/start.php
        <?php
        function start() {}
    """)
    assert index.entrypoints[0].startswith("bin/tool::")
    assert ("bin/tool", "src/start.php") in index.imports


def test_every_truncation_lowers():
    source = r"""<?php namespace A; use B\{C, D as E};
    #[F('x')] class G extends H { use I; const J = 1;
    /** @param array<int, callable(K): L> $m */ function n(private O $p, ...$m) {
    foreach ($m as $k => [$a, $b]) { $this->q[$k] = new class($a) {}; } f(x: 1); } }
    Route::prefix('a')->group(function () { Route::resource('b', C::class)->only(['index']); });"""
    lower = languages.load("php").lower
    assert not any(lower(".php", source[:end]).faults for end in range(len(source)))


def test_effects_are_found(linked):
    index = linked(r"""
        --- Post.php
        <?php
        namespace App;
        class Post extends \Illuminate\Database\Eloquent\Model {
            function publish(\PDO $db) {
                file_get_contents('a'); Post::find(1)->save(); $db->query('b'); \exec('c');
            }
        }
    """)
    kinds = [each.kind for each in index.index._graph.exits]
    assert kinds == ["files", "database", "database", "database", "process"]


@pytest.mark.parametrize(
    "member",
    [
        "function __construct(final public protected(set) int $a) {}",
        "public string $name { get => trim($this->name); }",
        "function copy() { return clone($this, ['a' => 1]) |> strlen(...); }",
    ],
)
def test_current_php_is_no_syntax_error(member):
    assert not languages.load("php").lower(".php", f"<?php class A {{ {member} }}").has_errors


def test_an_editors_stubs_do_not_hide_the_framework(linked):
    graph = linked(r"""
--- _ide_helper.php
<?php
namespace Illuminate\Support\Facades { class Route { public static function get($uri, $to) {} } }
--- routes/web.php
<?php
use Illuminate\Support\Facades\Route;
Route::get('/tides', function () {});
""")
    assert [route.path for route in graph.index.map().routes] == ["/tides"]


def test_an_inherited_singleton_is_of_the_class_that_it_is_called_on(linked):
    graph = linked(
        """
        --- app.php
        <?php
        class Service {
            private static $made = [];
            public static function getInstance() {
                $class = get_called_class();
                return self::$made[$class] ??= new $class();
            }
        }
        class Stock extends Service { function add() {} }
        class Chores extends Service { function add() {} }
        function run() { Stock::getInstance()->add(); }
        """
    )
    assert graph.callees("run") == {"app.php::Service.getInstance", "app.php::Stock.add"}
