import pytest

from cartographer import languages

STORES = """
--- lib/shop/store.rb
module Shop
  class Store
    def self.open = new
    def self.with = yield(new)
    def save; end
  end
end
--- lib/other/store.rb
module Other
  class Store
    def save; end
  end
end
"""


@pytest.mark.parametrize(
    "body",
    [
        "def run = Store.new.save",
        "def run = ::Shop::Store.open&.save",
        "def run; store = Store.new; store.save; end",
        "def store = @store ||= Store.new\ndef run = store.save",
        "attr_reader :store\ndef initialize; @store = Store.new; end\ndef run = store.save",
        "attr_accessor :store\ndef run; self.store = Store.new; @store.save; end",
        "DEFAULT = Store.new\ndef run = DEFAULT.save",
        "def run = [Store.new].each { |store| store.save }",
        "def run; all = []; all << Store.new; all.map(&:save); end",
        "def run = Store.with { |store| store.save }",
        "def run(store: Store.new) = store.send(:save)",
        "def run(thing)\ncase thing\nwhen Store then thing.save\nend\nend",
        "belongs_to :store\ndef run = store.save",
        "has_many :stores\ndef run = stores.first.save",
        "delegate :save, to: :store\ndef store = Store.new\ndef run = save",
        "def run = Store.find(1).save",
        "class << self\ndelegate :save, to: :store\ndef store = Store.new\nend\ndef run = Job.save",
    ],
)
def test_a_receiver_gets_its_class(linked, body):
    index = linked(
        f"{STORES}--- lib/job.rb\nrequire 'rails'\nmodule Shop\nclass Job\n{body}\nend\nend\n"
    )
    saves = {each for each in index.callees("Job.run") if "save" in each}
    assert saves == {"lib/shop/store.rb::Store.save"}


def test_a_class_and_its_instances_have_their_own_methods(linked):
    index = linked("""
        --- service.rb
        class Service
          class << self
            def call = new.call
            def prepare; end
          end
          def call
            prepare = 1
            prepare
            self.class.prepare
          end
        end
        def run = Service.call
    """)
    assert index.callees("run") == {"service.rb::Service.call()#static"}
    assert "service.rb::Service.call()" in index.callees("service.rb::Service.call()#static")
    assert index.called("service.rb::Service.call()") == {"Service.prepare"}


def test_mixins_come_before_the_parent_and_classes_reopen(linked):
    index = linked("""
        --- lib/base.rb
        module Logs
          module ClassMethods
            def level; end
          end
          def log = tag
        end
        class Base
          def log; end
          def boot; end
        end
        module App
          class Base < Base
            include Logs
            def boot; super; log; self.class.level; end
          end
        end
        --- lib/tags.rb
        class App::Base
          def tag; end
        end
    """)
    assert index.called("lib/base.rb::Base.boot()#2") == {
        "Base.boot()",
        "Logs.log",
        "ClassMethods.level",
    }
    assert index.callees("Logs.log") == {"lib/tags.rb::Base.tag"}


def test_sharing_a_module_is_no_import(linked):
    index = linked(f"{STORES}--- lib/shop/idle.rb\nmodule Shop\nclass Idle; end\nend\n")
    assert index.imports == set()


def test_sinatra_routes_call_helpers(linked):
    index = linked("""
        --- app.rb
        class App < Sinatra::Base
          get("/") { greet }
          post("/note") { greet }
          def greet; end
        end
    """)
    assert set(index.handlers) == {"GET /", "POST /note"}
    assert index.called("App.POST /note") == {"App.greet"}


def test_a_gem_s_executable_is_its_entry_point(linked):
    index = linked("""
        --- tool.gemspec
        Gem::Specification.new { |spec| spec.executables = ["tool"] }
        --- bin/console
        #!/usr/bin/env ruby
        require "tool"
        --- bin/tool
        #!/usr/bin/env ruby
        require "tool"
        Tool.start
        --- lib/tool.rb
        module Tool
          def self.start; end
        end
    """)
    assert index.entrypoints[0].startswith(("bin/tool::", "lib/tool.rb::Tool.start"))
    assert not any(entry.startswith("bin/console") for entry in index.entrypoints)
    assert ("bin/tool", "lib/tool.rb") in index.imports


def test_every_truncation_lowers():
    source = """module A::B; class C < ::D; include E; has_many :fs; alias g h
    def i(a, *b, c: 1, &d) x, y = yield a; @z[a] ||= b.map(&:j) { |(k, l)| super }
    case a when E then 1 else 2 end; rescue E => e; a.b = ->(m) { m }; end end end
    A.routes.draw do resources :n do get "o" => "p#q" end end"""
    lower = languages.load("ruby").lower
    assert not any(lower(".rb", source[:end]).faults for end in range(len(source)))


@pytest.mark.parametrize(
    "path",
    [
        'File.expand_path("../lib/tool", __dir__)',
        'File.expand_path("../../lib/tool", __FILE__)',
        'File.dirname(__FILE__) + "/../lib/tool"',
        'File.join(__dir__, "..", "lib", "tool.rb")',
        '"#{__dir__}/../lib/tool"',
    ],
)
def test_a_required_path_may_be_computed(linked, path):
    index = linked(f"--- app/main.rb\nrequire {path}\n--- lib/tool.rb\nputs 1\n")
    assert index.imports == {("app/main.rb", "lib/tool.rb")}


def test_effects_are_found_even_on_a_reopened_class(linked):
    index = linked("""
        --- post.rb
        class ActiveRecord::Base
          def extra; end
        end
        class Post < ActiveRecord::Base
          def publish
            File.read("a")
            Post.where(a: 1)
            save
            system("b")
          end
        end
    """)
    kinds = [each.kind for each in index.index._graph.exits]
    assert kinds == ["files", "database", "database", "process"]


def test_a_rack_application_is_an_entry_point_but_middleware_is_not(linked):
    project = linked("""
        --- lib/site.rb
        class Site
          def call(env) = dup.route(env)
          def route(env) = nil
        end
        class Timer
          def call(env)
            start(env)
            @app.call(env)
          end
          def start(env) = nil
        end
    """)
    assert project.entrypoints == ["lib/site.rb::Site.call"]
    assert project.called("Site.call") == {"Site.route"}


def test_a_method_added_to_a_core_class_needs_a_receiver_of_that_class(linked):
    project = linked("""
        --- lib/dates.rb
        class Date
          def formatted = nil
          alias_method :to_s, :formatted
        end
        def unknown(value) = value.to_s
        def known = Date.new.to_s
    """)
    assert project.called("unknown") == set()
    assert "Date.formatted" in project.called("known")


def test_making_a_reopened_core_class_calls_nothing_here(linked):
    index = linked("""
        --- lib/app.rb
        class Hash
          def deep; end
        end
        def make = Hash.new.deep
    """)
    assert index.called("make") == {"Hash.deep"}


def test_anonymous_arguments_can_be_passed_on(linked):
    index = linked("""
        --- pages.rb
        class Pages
          def cached(*, **, &) = Rails.cache.fetch(*, **, &)
          def all(...) = cached(...)
          def index = all { 1 }
        end
    """)
    assert index.called("Pages.index") == {"Pages.all"}
    assert index.called("Pages.all") == {"Pages.cached"}


@pytest.mark.parametrize(
    "source",
    ['def greet(name) = puts "Hello #{name}"', "def greet(a) = [:$', :$;].include?(a)"],
)
def test_valid_ruby_that_the_grammar_rejects_is_repaired(source):
    facts = languages.load("ruby").lower(".rb", f"class A\n  {source}\n  def after; end\nend\n")
    assert not facts.has_errors
    assert [(each.name, each.line) for each in facts.scopes if hasattr(each, "parameters")] == [
        ("greet", 2),
        ("after", 3),
    ]


def test_a_concern_s_included_block_runs_on_the_class_and_its_hooks_on_instances(linked):
    index = linked("""
        --- config/routes.rb
        --- audited.rb
        module Audited
          included do
            track
            after_save { record }
          end
          def self.track; end
          def record; end
        end
    """)
    assert index.called("Audited") == {"Audited.track", "Audited.record"}
