"""Java: names, overloads, entry points and build files."""

import pytest

from cartographer.languages import load
from cartographer.languages.jvm.manifests import read_modules
from cartographer.manifests.reader import ManifestReader
from cartographer.sources import open_tree

SHAPES = """
--- lib/Shape.java
package geo;
/** A {@code Shape} that can be <b>drawn</b>. <p>More. */
public interface Shape { void draw(); }
--- anywhere/Circle.java
package geo;
public class Circle implements Shape {
    public void draw() {}
    public Circle grow() { return this; }
    public static Circle unit() { return new Circle(); }
    public static class Builder { public Circle build() { return null; } }
}
"""


def lines_called(graph, caller):
    lines = {symbol.id: symbol.line for symbol in graph.index.symbols}
    return {lines[callee] for callee in graph.callees(caller)}


def test_wildcard_static_and_nested_imports(linked):
    graph = linked(
        SHAPES
        + """
--- App.java
package app;
import geo.*;
import geo.Circle.Builder;
import static geo.Circle.*;
class App {
    Shape shape;
    void chained() { unit().grow(); }
    void nested() { new Builder().build().draw(); }
    void injected() { shape.draw(); }
}
"""
    )
    assert graph.called("App.chained") == {"Circle.unit", "Circle.grow"}
    assert graph.called("App.nested") == {"Circle.Builder", "Circle.Builder.build", "Circle.draw"}
    assert graph.called("App.injected") == {"Shape.draw", "Circle.draw"}
    assert ("App.java", "lib/Shape.java") in graph.imports


def test_element_types_flow_through_collections_and_lambdas(linked):
    graph = linked(
        SHAPES
        + """
--- Use.java
package geo;
import java.util.*;
class Use {
    Map<String, List<Circle>> byName;
    void loop() { for (var each : byName.get("a")) each.grow(); }
    void entries() { byName.entrySet().forEach(entry -> entry.getValue().get(0).grow()); }
    void stream(List<Circle.Builder> bs) { bs.stream().map(b -> b.build()).forEach(c -> c.grow()); }
    void array(Circle... all) { all[0].grow(); }
    void reference(List<Circle> all) { all.forEach(Circle::grow); }
    void pattern(Object o) { if (o instanceof Circle c) c.grow(); }
    void component(Holder holder) { holder.circle().grow(); }
    record Holder(Circle circle) {}
}
"""
    )
    for name in ("loop", "entries", "array", "reference", "pattern", "component"):
        assert graph.called(f"Use.{name}") == {"Circle.grow"}, name
    assert graph.called("Use.stream") == {"Circle.Builder.build", "Circle.grow"}


def test_overloads_are_chosen_by_count_and_type(linked):
    graph = linked("""
--- Out.java
class Out {
    void put(String text) {}
    void put(long number) {}
    void put(Out other) {}
    void put(char[] letters) {}
    void put(int[] codes) {}
    void put(String one, String... more) {}
    void text(int n) { put(n + "!"); }
    void widened() { put(1); }
    void self() { put(this); }
    void letters(String s) { put(s.toCharArray()); }
    void several() { put("a", "b", "c"); }
}
""")
    names = ("text", "widened", "self", "letters", "several")
    assert [lines_called(graph, f"Out.{name}") for name in names] == [{2}, {3}, {4}, {5}, {7}]


def test_a_local_hides_a_field_only_inside_its_block(linked):
    graph = linked("""
--- A.java
class A { void run() {} }
class B { void run() {} }
class C {
    A x;
    void after() { { B x = null; } x.run(); }
    void inside() { B x = null; x.run(); }
}
""")
    assert graph.called("C.after") == {"A.run"}
    assert graph.called("C.inside") == {"B.run"}


def test_constructors_chain_and_are_not_inherited(linked):
    graph = linked("""
--- A.java
class Base { Base() {} }
class Plain extends Base {}
class Full extends Base {
    Full() { super(); }
    static Object make() { return new Plain(); }
}
""")
    assert graph.called("Full.Full") == {"Base.Base"}
    assert graph.called("Full.make") == {"Plain"}


def test_a_package_shared_with_a_library_keeps_the_librarys_classes(linked):
    graph = linked(
        SHAPES
        + """
--- Patch.java
package java.util;
class Patch {}
--- Use.java
package geo;
import java.util.List;
class Use { void first(List<Circle> all) { all.get(0).grow(); } }
"""
    )
    assert graph.called("Use.first") == {"Circle.grow"}


def test_spring_and_jax_rs_routes(linked):
    graph = linked("""
--- Owners.java
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping(Owners.BASE)
class Owners {
    static final String BASE = "/owners", ONE = "/{id}";
    @GetMapping void list() {}
    @PostMapping(path = ONE + "/edit") void edit() {}
    @RequestMapping(value = {"/old"}, method = RequestMethod.PUT) void old() {}
}
--- Pets.java
import jakarta.ws.rs.*;
@Path("pets")
class Pets {
    @GET @Path("{id}") void one() {}
    @DELETE void clear() {}
}
""")
    assert graph.handlers == {
        "GET /owners": "Owners.list",
        "POST /owners/{id}/edit": "Owners.edit",
        "PUT /owners/old": "Owners.old",
        "GET /pets/{id}": "Pets.one",
        "DELETE /pets": "Pets.clear",
    }


def test_the_manifests_main_class_comes_first(linked):
    graph = linked("""
--- pom.xml
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <artifactId>tool</artifactId>
  <properties><entry>b.Cli</entry></properties>
  <!-- <mainClass>a.Main</mainClass> -->
  <build><mainClass>${entry}</mainClass></build>
</project>
--- src/main/java/a/Main.java
package a;
public class Main { public static void main(String[] args) {} }
--- src/main/java/b/Cli.java
package b;
public class Cli { public static void main(String[] args) {} }
""")
    assert graph.entrypoints[0] == "src/main/java/b/Cli.java::Cli.main"


@pytest.mark.parametrize(
    ("package", "plugin", "is_library"),
    [("examples", "", True), ("cli", "maven-javadoc-plugin", True), ("cli", "", False)],
)
def test_a_library_keeps_its_api_beside_a_main_class(repo, package, plugin, is_library):
    paths = ["src/main/java/soup/Soup.java", f"src/main/java/soup/{package}/Tool.java"]
    main = f"<configuration><mainClass>soup.{package}.Tool</mainClass></configuration>"
    build = f"<build><plugin><artifactId>{plugin}</artifactId>{main}</plugin></build>"
    tree = open_tree(repo(f"--- pom.xml\n<project>{build}</project>"))
    [module] = load("java").survey(tree, paths).packages
    assert module.public_modules == ((paths[0],) if is_library else ())


def test_gradle_modules_use_the_wrapper_above_them(repo):
    tree = open_tree(
        repo("""
--- gradlew
--- settings.gradle.kts
rootProject.name = "shop"
--- app/build.gradle.kts
plugins { application }
application { mainClass.set("shop.MainKt") }
--- app/src/main/kotlin/Main.kt
--- broken/pom.xml
<project>
""")
    )
    layout = load("java").survey(tree, ["app/src/main/kotlin/Main.kt"])
    root, app, _ = layout.packages
    assert (root.name, root.commands[0].command) == ("shop", "./gradlew build")
    assert app.commands[-1].command == "../gradlew run"
    assert [launcher.attribute for launcher in app.launchers] == ["main()"]
    assert [problem.path for problem in layout.problems] == ["broken/pom.xml"]


def test_javadoc_is_read_without_its_tags(linked):
    docs = {symbol.name: symbol.doc for symbol in linked(SHAPES).index.symbols}
    assert docs["Shape"] == "A Shape that can be drawn."


def test_a_spring_application_serves_its_routes_and_reaches_its_database(linked):
    graph = linked("""
--- App.java
import org.springframework.boot.SpringApplication;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.web.bind.annotation.PostMapping;
interface Pets extends JpaRepository<Object, Long> {}
class App {
    Pets pets;
    @PostMapping("/pets") void add(Object pet) { keep(pet); }
    void keep(Object pet) { pets.save(pet); }
    public static void main(String[] args) { SpringApplication.run(App.class, args); }
}
""")
    data = graph.index.map()
    assert [(entry.kind, entry.symbol) for entry in data.entrypoints] == [
        ("application", "App.main")
    ]
    assert any("database" in path.ending for path in data.paths)


def test_an_unknown_argument_does_not_link_to_a_crowd_of_overloads(linked):
    overloads = " ".join(f"void visit(Kind{number} node) {{}}" for number in range(5))
    graph = linked(f"""
--- Walker.java
class Walker {{ {overloads} void walk(Model model) {{ visit(model.root()); }} }}
""")
    assert graph.called("Walker.walk") == set()


def test_private_and_static_methods_are_not_overridden(linked):
    graph = linked("""
--- A.java
class A { private void init() {} static void make() {} void run() { init(); make(); } }
class B extends A { private void init() {} static void make() {} }
""")
    assert graph.called("A.run") == {"A.init", "A.make"}


def test_a_class_that_maven_runs_in_a_phase_is_no_command(repo):
    def plugin(name, inside):
        return f"<plugin><artifactId>{name}</artifactId>{inside}</plugin>"

    def execution(main):
        configuration = f"<configuration><mainClass>{main}</mainClass></configuration>"
        return f"<execution><phase>package</phase>{configuration}</execution>"

    plugins = plugin("exec-maven-plugin", execution("Generate"))
    plugins += plugin("maven-shade-plugin", execution("App"))
    tree = open_tree(
        repo(f"""
--- pom.xml
<project><artifactId>tool</artifactId><build><plugins>{plugins}</plugins></build></project>
""")
    )
    assert read_modules(ManifestReader(tree))[""].main_classes == ("App",)


def test_a_spring_repository_gives_back_its_entity(linked):
    graph = linked("""
--- Clinic.java
import org.springframework.data.jpa.repository.JpaRepository;
class Pet { void feed() {} }
interface Pets extends JpaRepository<Pet, Long> {}
class Clinic { Pets pets; void round() { pets.findById(1L).ifPresent(pet -> pet.feed()); } }
""")
    assert graph.called("Clinic.round") == {"Pet.feed"}
