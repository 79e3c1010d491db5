"""Swift."""

ZOO = """
--- Zoo/Animals.swift
/// Eats all day.
class Animal {
    init(name: String) {}
    func eat() {}
    var hungry: Bool { true }
    static var oldest: Animal { Animal(name: "") }
    static func born() -> Animal { .init(name: "") }
}
class Lion: Animal { func roar() -> String { "" } }
struct Cage { let lion: Lion?; func eat() {} }
"""


def test_optionals_closures_and_patterns(linked):
    graph = linked(
        ZOO
        + """
--- Zoo/Use.swift
enum Event { case fed(Cage, Lion), idle }
func chained(cage: Cage?) { cage?.lion!.roar() }
func unwrapped(cage: Cage) { if let lion = cage.lion, true { lion.roar() } }
func guarded(animal: Animal) { guard let lion = animal as? Lion else { return }; lion.roar() }
func shorthand(all: [Cage]) { all.compactMap { $0.lion }.forEach { $0.roar() } }
func looped(all: [String: Lion]) { for (_, lion) in all { lion.roar() } }
func indexed(all: [String: Lion]) { all["a"]?.roar() }
func matched(event: Event) { switch event { case let .fed(_, lion): lion.roar(); default: break } }
func added(lion: Lion) -> String { "a" + lion.roar() }
func awaited(cage: Cage) async { try await cage.lion?.roar() }
"""
    )
    users = "chained unwrapped guarded shorthand looped indexed matched added awaited"
    for user in users.split():
        assert graph.called(user) == {"Lion.roar"}, user


def test_initializers_and_properties(linked):
    graph = linked(
        ZOO
        + """
--- Zoo/Use.swift
extension Cage { init(empty: Bool) { self.init(lion: nil) } }
func inherited() { Lion(name: "") }
func memberwise() { Cage(lion: nil).eat() }
func read() { Animal.oldest.hungry }
func implied() { let young: Animal = .born() }
class Keeper { var animal: Animal { didSet { animal.eat() } }; func swap() { animal = other } }
"""
    )
    assert graph.called("inherited") == graph.called("Animal.born") == {"Animal.init"}
    assert graph.called("memberwise") == {"Cage", "Cage.eat"}
    assert graph.called("read") == {"Animal.oldest", "Animal.hungry"}
    assert graph.called("implied") == {"Animal.born"}
    assert graph.called("Keeper.swap") == {"Keeper.animal"}
    assert {each.name: each.doc for each in graph.index.symbols}["Animal"] == "Eats all day."


def test_labels_choose_the_function_and_carry_arguments(linked):
    graph = linked(
        ZOO
        + """
--- Zoo/Use.swift
func feed(lion: Int) { }
func feed(_ count: Int = 1, to cage: Cage, then done: (Lion) -> Void) { }
func first() { feed(lion: 1) }
func second(cage: Cage) { feed(to: cage) { $0.roar() } }
func neither() { feed(tiger: 1) }
"""
    )
    assert graph.called("first") == {"feed(Int)"}
    assert graph.called("second") == {"feed(Int,Cage,done)", "Lion.roar"}
    assert graph.called("neither") == set()


def test_the_context_chooses_between_results_and_a_namesake_must_fit(linked):
    graph = linked(
        """
--- Client.swift
func post<T>(_ path: String) -> T { }
func post(_ count: String) -> Status { }
struct List { init(id: Int, title: String) {} }
func typed() { let list: List = post("") }
func plain() { post("") }
func library() { List { } }
"""
    )
    assert graph.called("typed") == {"post(String)"}
    assert graph.called("plain") == {"post(String)#2"}
    assert graph.called("library") == set()


def test_extensions_of_outside_types(linked):
    graph = linked(
        """
--- App/Style.swift
import SwiftUI
extension View {
    func card() -> some View { padding() }
    func font(_ size: Size) -> some View { self.font(.system(size)) }
}
extension Color { init(hex: Int) {}; static var brand: Color { .red } }
extension String { func slug() -> String { self } }
--- App/Row.swift
import SwiftUI
func modified() { Text("a").font(.body).card() }
func colours() { Color(hex: 1); Color.brand }
func library() { Color(red: 1); Deck.card() }
func standard(title: String) { title.lowercased().slug() }
"""
    )
    assert graph.called("modified") == {"View.card"}
    assert graph.called("colours") == {"Color.init", "Color.brand"}
    assert graph.called("library") == set()
    assert graph.called("standard") == {"String.slug"}
    assert ("App/Row.swift", "App/Style.swift") in graph.imports


def test_a_view_runs_its_body_and_takes_objects_from_the_environment(linked):
    graph = linked(
        """
--- App/App.swift
import SwiftUI
@main struct Tides: App { var body: some Scene { WindowGroup { Row() } } }
class Client { func load() {} }
struct Row: View {
    @Environment(Client.self) private var client
    var body: some View { Button("Load", action: load) }
    func load() { client.load() }
}
#Preview { Row() }
"""
    )
    assert graph.entrypoints == ["App/App.swift::Tides.body"]
    assert graph.called("Tides.body") == {"Row", "Row.body"}
    assert graph.called("Row.body") == {"Row.load"}
    assert graph.called("Row.load") == {"Client.load"}
    assert graph.called("App/App.swift::<module>") == set()


def test_valid_syntax_that_the_grammar_rejects(linked):
    graph = linked(
        ZOO
        + """
--- Zoo/Use.swift
func visit(cage: Cage) async {
    if open { finish(()) } else if let lion = await cage.all().first, open { cage.eat() }
    cast(cage, to: (@Sendable (Cage) -> Void).self)
}
"""
    )
    assert graph.called("visit") == {"Cage.eat"}
    assert not graph.index.map().coverage.skipped


def test_a_target_sees_only_the_targets_that_it_imports(linked):
    graph = linked(
        """
--- Package.swift
let package = Package(name: "Tides", targets: [
    .executableTarget(name: "tides"), .target(name: "Core", path: "Lib"), .target(name: "Old"),
    .testTarget(name: "CoreTests"),
])
--- Lib/Core.swift
public func predict() {}
public func measure() {}
--- Sources/Old/Old.swift
public func predict() { measure() }
--- Sources/tides/main.swift
import Core
predict()
--- Tests/CoreTests/Prediction.swift
@testable import Core
func check() { predict() }
"""
    )
    assert graph.callees("Sources/tides/main.swift::<module>") == {"Lib/Core.swift::predict"}
    assert graph.callees("Sources/Old/Old.swift::predict") == set()
    assert graph.callees("check") == {"Lib/Core.swift::predict"}
    assert graph.entrypoints[0].startswith("Sources/tides/main.swift")
    commands = [each.command for each in graph.index.map().project.commands]
    assert commands == ["swift build", "swift run tides", "swift test"]


def test_a_library_offers_only_what_is_public(linked):
    graph = linked(
        """
--- Package.swift
let package = Package(name: "Index", targets: [.target(name: "Index")])
--- Sources/Index/Models/Package.swift
public struct Package { public func build() { Cache().fill() } }
struct Cache { func fill() {} }
--- Index Example/Index Example.xcodeproj/project.pbxproj
{}
"""
    )
    assert graph.entrypoints == ["Sources/Index/Models/Package.swift::Package"]
    assert [each.command for each in graph.index.map().project.commands] == ["swift build"]


def test_an_internal_extension_in_a_public_file_serves_the_other_files(linked):
    graph = linked(
        """
        --- Sources/Zoo/Cage.swift
        public struct Cage {}
        extension Cage {
          func lock() {}
          func hold<T>(_ animal: T) {}
        }
        --- Sources/Zoo/Keeper.swift
        func close(cage: Cage) { cage.hold(1); cage.lock() }
        """
    )
    assert graph.called("close") == {"Cage.hold", "Cage.lock"}
