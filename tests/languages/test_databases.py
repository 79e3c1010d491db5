import pytest

DATA_ACCESS = {
    "Spring Data": """
--- Shop.java
import org.springframework.data.repository.reactive.ReactiveCrudRepository;
interface Pets extends ReactiveCrudRepository<Object, Long> {}
class Shop { Pets pets; void load() { pets.findAll(); } }
""",
    "Entity Framework": """
--- Shop.cs
class Store : DbContext {}
class Shop { Store store; void load(object pet) { store.Add(pet); } }
""",
    "specification repository": """
--- Shop.cs
interface IRepository<T> : IRepositoryBase<T> {}
class Shop { IRepository<Shop> pets; void load() { pets.ListAsync(); } }
""",
    "Eloquent builder": r"""
--- shop.php
<?php
use Illuminate\Database\Eloquent\Builder;
function load(Builder $pets) { return $pets->where('tame', true)->get(); }
""",
    "Doctrine query": r"""
--- shop.php
<?php
use Doctrine\ORM\QueryBuilder;
function load(QueryBuilder $pets) { return $pets->getQuery()->getResult(); }
""",
    "Drizzle": """
--- shop.js
import { drizzle } from "drizzle-orm/node-postgres";
const db = drizzle();
export function load() { return db.query.pets.findMany(); }
""",
}


@pytest.mark.parametrize("library", DATA_ACCESS)
def test_a_query_leaves_for_the_database(linked, library):
    exits = linked(DATA_ACCESS[library]).index._graph.exits
    assert [(each.caller.endswith("load"), each.kind) for each in exits] == [(True, "database")]


def test_a_query_that_a_repository_only_declares_leaves_for_the_database(linked):
    code = linked("""
--- Shop.java
import org.springframework.data.jpa.repository.JpaRepository;
interface Pets extends JpaRepository<Object, Long> { Object findByName(String name); }
interface Clock extends Runnable { long now(); }
class Shop { Pets pets; Clock clock; void load() { clock.now();
    pets.findByName("Rex"); } }
""")
    assert [(each.line, each.kind) for each in code.index._graph.exits] == [(5, "database")]
