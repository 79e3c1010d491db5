"""Scala 2 and 3."""

ZOO = """
--- Animals.scala
package zoo

/** Eats all day. */
trait Animal { def eat(): Unit; def hungry: Boolean = true }
class Lion(name: String) extends Animal { def eat(): Unit = (); def roar(): String = "" }
object Lion { def apply(age: Int): Lion = new Lion(""); def born() = Lion(0) }
case class Cage(size: Int, lion: Lion)
object Keeper { def feed(animal: Animal)(times: Int) = animal.eat() }
--- Use.scala
package zoo
"""


def test_receivers(linked):
    graph = linked(
        ZOO
        + """
def placeholder(all: List[Cage]) = all.map(_.lion).foreach(_.roar())
def braces(all: Option[Lion]) = all map { lion => lion.roar() }
def cases(all: Map[String, Cage]) = all.foreach { case (_, Cage(_, lion)) => lion.roar() }
def matched(lion: Option[Lion]) = lion match { case Some(it) => it.roar(); case _ => }
def tested(animal: Animal) = animal match { case lion: Lion => lion.roar() }
def comprehended(all: Seq[Cage]) = for { cage <- all; lion = cage.lion } yield lion.roar()
def indexed(all: Seq[Lion]) = s"a ${all(0).roar()}"
def indented(all: List[Lion]) =
  all.foreach: lion =>
    if true then lion.roar()
"""
    )
    users = "placeholder braces cases matched tested comprehended indexed indented"
    for user in users.split():
        assert graph.called(user) == {"Lion.roar"}, user


def test_companions_apply_and_traits(linked):
    graph = linked(
        ZOO
        + """
def applied() = Lion(1).hungry
def made(lion: Lion) = Cage(1, lion).copy(size = 2).lion.roar()
def curried() = Keeper.feed(Lion.born())(2)
"""
    )
    assert graph.called("applied") == {"Lion.apply", "Animal.hungry"}
    assert graph.called("Lion.apply") == {"Lion.Lion"}
    assert graph.called("made") == {"Cage.Cage", "Lion.roar"}
    assert graph.called("curried") == {"Keeper.feed", "Lion.born"}
    assert graph.called("Keeper.feed") == {"Animal.eat", "Lion.eat"}
    assert {each.name: each.doc for each in graph.index.symbols}["Animal"] == "Eats all day."


def test_packages_imports_and_extensions(linked):
    graph = linked(
        ZOO
        + """
extension (lion: Lion) def jump() = lion.roar()
object Syntax { implicit class Words(text: String) { def slug(): String = text } }
--- tools/package.scala
package zoo
package object tools { def sweep(): Unit = () }
--- Day.scala
package zoo
package day
import tools.sweep
import zoo.Keeper.{feed => give}
import Syntax._
import other.Cage
trait Shift { self: Animal =>
  def work(lion: Lion) = { sweep(); give(lion)(1); lion.jump(); "a".slug(); hungry; Cage(1) }
}
"""
    )
    called = {"sweep", "Keeper.feed", "jump", "Syntax.Words.slug", "Animal.hungry"}
    assert graph.called("Shift.work") == called
    assert {each.name: each.bases for each in graph.index.symbols}["Shift"] == ()
    assert ("Day.scala", "tools/package.scala") in graph.imports


def test_programs_and_the_build(linked):
    graph = linked(
        """
--- build.sbt
name := "tides"
--- project/Versions.scala
object Versions { def main(args: Array[String]) = () }
--- src/main/scala/Main.scala
@main def predict(): Unit = ()
"""
    )
    assert graph.entrypoints == ["src/main/scala/Main.scala::predict"]
    project = graph.index.map().project
    assert project.name == "tides"
    assert [each.command for each in project.commands] == ["sbt compile", "sbt test"]
