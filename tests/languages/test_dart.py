"""Dart."""

ZOO = """
--- pubspec.yaml
name: zoo
--- lib/animals.dart
/// Eats all day.
class Animal {
  Animal();
  Animal.born(String name);
  factory Animal.wild() => Lion();
  void eat() {}
  bool get hungry => true;
}
mixin Loud { String roar() => ''; void eat() {} }
class Lion extends Animal with Loud {}
class Cage { Cage(this.lion); final Lion? lion; Future<Lion> open() async => lion!; }
--- lib/use.dart
import 'package:zoo/animals.dart';
"""


def test_receivers(linked):
    graph = linked(
        ZOO
        + """
chained(Cage? cage) => cage?.lion!.roar();
cascaded(Lion lion) => lion..toString()..roar();
mapped(List<Cage> all) => all.map((cage) => cage.lion).forEach((lion) { lion.roar(); });
looped(Map<String, Lion> all) { for (final lion in all.values) { lion.roar(); } }
indexed(Map<String, Lion> all) => 'a ${all['a']?.roar()}';
tested(Animal animal) { if (animal is Lion && true) animal.roar(); }
matched(Object it) => switch (it) { Cage(:final lion) => lion.roar(), _ => 0 };
awaited(Future<Lion> lion) async => (await lion).roar();
"""
    )
    for user in (
        "chained",
        "cascaded",
        "mapped",
        "looped",
        "indexed",
        "tested",
        "matched",
        "awaited",
    ):
        assert graph.called(user) == {"Loud.roar"}, user


def test_constructors_mixins_and_extensions(linked):
    graph = linked(
        ZOO
        + """
extension Tricks on Lion { void jump() { roar(); } }
extension Words on String { String get slug => this; }
class Cub extends Animal { Cub() : super.born(''); play() {} }
young() => Cub();
named() => Animal.born('').hungry;
mixed() => Lion().eat();
extended(Lion lion, String name) { lion.jump(); name.slug; }
"""
    )
    assert graph.called("named") == {"Animal.born", "Animal.hungry"}
    assert graph.called("mixed") == {"Lion", "Loud.eat"}
    assert graph.called("extended") == {"Tricks.jump", "Words.slug"}
    assert graph.called("Tricks.jump") == {"Loud.roar"}
    assert graph.called("young") == {"Cub.Cub"}
    assert graph.called("Cub.Cub") == {"Animal.born"}
    assert {each.name: each.doc for each in graph.index.symbols}["Animal"] == "Eats all day."


def test_an_extension_in_the_same_file_hides_others_and_a_private_one_stays_there(linked):
    graph = linked(
        """
--- a.dart
extension Reader on Map { void getList() {} }
void here(Map json) => json.getList();
--- b.dart
extension _Reader on Map { void getList() {} }
void there(Map json) => json.getList();
--- c.dart
import 'a.dart';
void elsewhere(Map json) => json.getList();
"""
    )
    assert graph.called("here") == graph.called("elsewhere") == {"Reader.getList"}
    assert graph.called("there") == {"_Reader.getList"}


def test_imports_exports_and_parts(linked):
    graph = linked(
        """
--- pubspec.yaml
name: zoo
--- lib/zoo.dart
export 'src/food.dart' show feed;
--- lib/src/food.dart
void feed() {}
void hidden() {}
--- lib/src/water.dart
void pour() {}
--- lib/day.dart
library day;
import 'zoo.dart';
import 'src/water.dart' as water;
part 'morning.dart';
part 'src/evening.dart';
void _wake() { _morning(); hidden(); }
--- lib/morning.dart
part of 'day.dart';
void _morning() { feed(); water.pour(); _evening(); }
--- lib/src/evening.dart
part of day;
void _evening() { _wake(); }
"""
    )
    assert graph.called("_wake") == {"_morning"}
    assert graph.called("_morning") == {"feed", "pour", "_evening"}
    assert graph.called("_evening") == {"_wake"}
    assert graph.entrypoints == ["lib/src/food.dart::feed"]


def test_a_widget_builds_and_finds_its_state(linked):
    graph = linked(
        """
--- pubspec.yaml
name: shop
dependencies: {flutter: {sdk: flutter}}
--- lib/main.dart
import 'package:flutter/material.dart';
void main() => runApp(const Shop());
class Cart { void add() {} void clear() {} void pay() {} }
final carts = NotifierProvider<Cart, int>(Cart.new);
class Shop extends StatefulWidget {
  final Cart cart;
  State<Shop> createState() => _ShopState();
}
class _ShopState extends State<Shop> {
  Widget build(BuildContext context) => Button(onPressed: _buy);
  void _buy() { widget.cart.add(); context.read<Cart>().pay(); ref.read(carts.notifier).clear(); }
}
"""
    )
    assert graph.called("main") == {"Shop", "Shop.createState"}
    assert graph.called("Shop.createState") == {"_ShopState", "_ShopState.build"}
    assert graph.called("_ShopState.build") == {"_ShopState._buy"}
    assert graph.called("_ShopState._buy") == {"Cart.add", "Cart.pay", "Cart.clear"}
    commands = [each.command for each in graph.index.map().project.commands]
    assert commands == ["flutter pub get", "flutter run"]
