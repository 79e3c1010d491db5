"""Kotlin, and its links with Java."""

ZOO = """
--- Animals.kt
package zoo

import java.io.File

/** Eats all day. */
open class Animal(val name: String) {
    open fun eat() {}
    val hungry: Boolean
        get() = true
    companion object { fun born() = Animal("") }
}
class Lion : Animal("lion") { fun roar() {} }
class Cage { fun eat() {} }
object Keeper { fun feed() {} }
"""


def test_objects_companions_and_properties(linked):
    graph = linked(
        ZOO
        + """
--- Use.kt
package zoo
class Round(private val cage: Cage) {
    val lion by lazy { Lion() }
    init { Keeper.feed() }
    fun injected() = cage.eat()
    fun delegated() = lion.roar()
    fun companion() = Animal.born().hungry
}
"""
    )
    assert graph.called("Round.Round") == {"Keeper.feed", "Lion"}
    assert graph.called("Round.injected") == {"Cage.eat"}
    assert graph.called("Round.delegated") == {"Lion.roar"}
    assert graph.called("Round.companion") == {"Animal.born", "Animal.hungry"}
    assert {each.name: each.doc for each in graph.index.symbols}["Animal"] == "Eats all day."


def test_lambdas_scope_functions_and_smart_casts(linked):
    graph = linked(
        ZOO
        + """
--- Use.kt
package zoo
fun implicit(all: List<Lion>) = all.filter { true }.forEach { it.roar() }
fun pairs(all: Map<String, Lion>) { for ((_, lion) in all) lion.roar() }
fun let(lion: Lion?) = lion?.let { it.roar() }
fun apply(lion: Lion) = lion.apply { roar() }
fun tested(animal: Animal) { if (animal is Lion) animal.roar() }
fun early(animal: Animal) {
    if (animal !is Lion) return
    animal.roar()
}
fun matched(animal: Animal) = when (animal) {
    is Lion -> animal.roar()
    else -> null
}
fun each(times: Int, action: (Lion) -> Unit) {}
fun trailing() = each(2) { it.roar() }
"""
    )
    for name in ("implicit", "pairs", "let", "apply", "tested", "early", "matched"):
        assert graph.called(name) == {"Lion.roar"}, name
    assert graph.called("trailing") == {"each", "Lion.roar"}


def test_an_extension_needs_its_import_and_its_receiver(linked):
    graph = linked(
        ZOO
        + """
--- Care.kt
package care
import zoo.*
fun Animal.wash() = eat()
fun Cage.eat() {}
--- Clean.kt
package clean
fun zoo.Cage.wash() {}
--- Use.kt
import care.*
import clean.*
import zoo.*
fun lion(lion: Lion) = lion.wash()
fun cage(cage: Cage) = cage.wash()
fun member(cage: Cage) = cage.eat()
--- Stranger.kt
fun unimported(lion: zoo.Lion) = lion.wash()
"""
    )
    assert graph.callees("lion") == {"Care.kt::wash"}
    assert graph.callees("cage") == {"Clean.kt::wash"}
    assert graph.called("member") == {"Cage.eat"}
    assert graph.called("Care.kt::wash") == {"Animal.eat"}
    assert graph.called("unimported") == set()
    assert ("Use.kt", "Care.kt") in graph.imports


def test_java_and_kotlin_call_each_other(linked):
    graph = linked(
        ZOO
        + """
--- Gate.java
package zoo;
public class Gate {
    public void open() { Keeper.INSTANCE.feed(); new Lion().roar(); ToursKt.tour(); }
}
--- Tours.kt
package zoo
fun tour() = Gate().open()
"""
    )
    assert graph.called("Gate.open") == {"Keeper.feed", "Lion", "Lion.roar", "tour"}
    assert graph.called("tour") == {"Gate", "Gate.open"}


def test_spring_routes(linked):
    graph = linked("""
--- App.kt
import org.springframework.boot.runApplication
import org.springframework.web.bind.annotation.*

@RequestMapping("/pets")
class Pets {
    @GetMapping("/{id}")
    fun one() {}

    @RequestMapping(path = ["/all"], method = [RequestMethod.POST])
    fun all() {}
}

fun main() { runApplication<Pets>() }
""")
    assert graph.entrypoints == ["App.kt::main"]
    assert graph.handlers == {"GET /pets/{id}": "Pets.one", "POST /pets/all": "Pets.all"}


def test_a_delegating_class_keeps_its_members_and_a_factory_replaces_its_interface(linked):
    graph = linked("""
--- Job.kt
interface Job {
    fun start()
}
fun Job(): Job = TODO()
class Logged(inner: Job) : Job by inner {
    fun log() {}
}
fun use() = Logged(Job()).log()
""")
    assert graph.called("use") == {"Job()", "Logged.Logged", "Logged.log"}


def test_what_hilt_injects_runs_its_provider(linked):
    graph = linked(
        """
--- Pets.kt
import dagger.Binds
import dagger.Provides
import javax.inject.Inject
import javax.inject.Named
interface Pets
class Client
class StoredPets @Inject constructor(@Named("api") client: Lazy<Client>) : Pets
interface Bindings {
    @Binds fun pets(stored: StoredPets): Pets
    @Provides @Named("api") fun api(): Client = Client()
    @Provides @Singleton fun images(): Client = Client()
}
class PetsModel @Inject constructor(pets: Pets)
class Home { @Inject lateinit var client: Client }
fun screen(model: PetsModel = hiltViewModel()) {}
"""
    )
    assert graph.called("screen") == {"PetsModel.PetsModel"}
    assert graph.called("PetsModel.PetsModel") == {"Bindings.pets"}
    assert graph.called("Bindings.pets") == {"StoredPets.StoredPets"}
    assert graph.called("StoredPets.StoredPets") == {"Bindings.api"}
    assert graph.called("Home") == {"Bindings.images"}
