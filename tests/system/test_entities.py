"""What a system stores, through the map and `explain`."""

import pytest

import cartographer
from cartographer.errors import TargetError

SHOP = '''
    --- migrations/V2__start.sql
    CREATE TABLE IF NOT EXISTS public."orders" (id int, note text, old int, key varchar(9));
    CREATE TABLE tags (id int, label text, KEY by_label (label));
    CREATE TABLE order_tags (order_id int REFERENCES orders, tag_id int REFERENCES tags (id));
    CREATE TABLE carts (id int); -- CREATE TABLE remarks (id int);
    CREATE TABLE people (id int);
    --- migrations/V10__tidy.sql
    -- +goose Up
    DROP TABLE carts;
    ALTER TABLE people RENAME TO users;
    ALTER TABLE orders DROP COLUMN old, ADD COLUMN buyer int REFERENCES users (id);
    ALTER TABLE orders RENAME COLUMN note TO remark;
    INSERT INTO tags VALUES (1, 'DROP TABLE users');
    -- +goose Down
    DROP TABLE orders;
    --- docs/glossary.md
    # Glossary

    - **Tag**: A label that groups orders.
    --- app.py
    import sqlite3
    from flask import Flask
    from store import place
    app = Flask(__name__)
    @app.post("/orders")
    def checkout():
        return place(sqlite3.connect("shop"))
    --- store.py
    import sqlite3
    NEWEST = "select * from orders join tags on 1"
    class Order:
        """What a buyer has paid for."""
    def place(db: sqlite3.Connection):
        db.execute(f"INSERT INTO orders ({db}) VALUES (1)")
    def newest(db):
        print("Select a name from users")
        return db.execute(NEWEST)
'''


@pytest.fixture
def shop(repo):
    return cartographer.index_repo(repo(SHOP))


def tables_of(folder):
    return {entity.table for entity in cartographer.map_repo(folder).entities}


def test_migrations_are_replayed_and_a_class_and_its_table_are_one(shop):
    order, *others = shop.map().entities
    assert (order.name, order.table, order.file) == ("Order", "orders", "store.py")
    assert [field.name for field in order.fields] == ["id", "key", "buyer", "remark"]
    assert [(each.target, each.many) for each in order.relations] == [
        ("users", False),
        ("tags", True),
    ]
    assert {each.table: len(each.fields) for each in others} == {"tags": 2, "users": 1}


def test_a_snapshot_replaces_the_history(repo):
    folder = repo("""
        --- db/0.1/start.sql
        CREATE TABLE memo (id int); CREATE TABLE forgotten (id int);
        --- db/LATEST.sql
        CREATE TABLE memo (id int);
        --- main.py
        print(1)
    """)
    assert tables_of(folder) == {"memo"}


@pytest.mark.parametrize(
    "sql",
    ["CREATE TABLE", "ALTER TABLE a RENAME", "DROP TABLE ,", "CREATE TABLE 'a (", ". . TABLE"],
)
def test_broken_sql_defines_nothing(repo, sql):
    assert not tables_of(repo(f"--- main.py\nprint(1)\n--- a.sql\n{sql}\n"))


@pytest.mark.parametrize("target", ["Order", "orders", "store.py::Order"])
def test_explain_gives_writers_readers_and_routes(shop, target):
    explanation = shop.explain(target)
    stored = explanation.stored
    assert [use.symbol for use in stored.writers] == ["place"]
    assert [use.symbol for use in stored.readers] == ["newest"]
    assert [route.path for route in stored.writing_routes] == ["/orders"]
    assert "Written by\n  place  store.py:6" in explanation.to_text()


def test_explain_takes_a_table_that_has_no_class(shop):
    explanation = shop.explain("users")
    assert explanation.file == "migrations/V2__start.sql"
    assert not explanation.stored.readers
    with pytest.raises(TargetError):
        shop.explain("carts")


def test_explain_takes_a_schema_of_tables_or_procedures(repo):
    index = cartographer.index_repo(
        repo("""
        --- db/schema.sql
        CREATE TABLE notes (body text);
        --- api/notes.proto
        syntax = "proto3";
        service Notes { rpc Save(Note) returns (Note); }
        --- store.py
        def save(db): db.execute("INSERT INTO notes VALUES (1)")
        --- server.py
        import grpc, notes_pb2_grpc
        class Server(notes_pb2_grpc.NotesServicer):
            def Save(self, request, context): ...
    """)
    )
    tables, procedures = index.explain("schema.sql"), index.explain("api/notes.proto")
    assert ([each.symbol for each in tables.members], tables.affected) == (["notes"], ("store.py",))
    assert [each.symbol for each in procedures.members] == ["Notes.Save"]
    assert procedures.affected == ("server.py",)


def test_a_notice_at_the_top_of_each_file_makes_no_entity_important(repo):
    schema = "--- schema.sql\nCREATE TABLE licenses (a int);\nCREATE TABLE notes (a int);\n"
    files = "".join(f"--- m{n}.py\n# See the License.\nprint({n})\n" for n in range(5))
    folder = repo(schema + files + "--- main.py\ndef add_note(): ...\n")
    assert cartographer.map_repo(folder).entities[0].name == "notes"


def test_the_names_to_know_are_the_domains_words(shop):
    names = [(each.symbol, each.summary) for each in shop.map().key_types]
    assert names[:2] == [
        ("Order", "What a buyer has paid for."),
        ("tags", "A label that groups orders."),
    ]


def test_a_path_names_its_table(shop):
    assert shop.trace("checkout").ending.endswith("It writes to `orders`.")


def test_markdown_lists_them(shop):
    assert "What it stores" in shop.map().to_markdown()


def test_a_library_gains_no_section(repo):
    library = cartographer.map_repo(repo("--- lib.py\nPROBE = 'CREATE TABLE probe (id int)'\n"))
    assert "What it stores" not in library.to_markdown()


def described(folder):
    return {
        entity.name: [field.name for field in entity.fields] + [r.target for r in entity.relations]
        for entity in cartographer.map_repo(folder).entities
    }


def test_liquibase_changelogs_are_replayed_without_their_rollbacks(repo):
    folder = repo("""
        --- db/changelog-1.xml
        <databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog">
          <changeSet id="1">
            <createTable tableName="tc_devices"><column name="old" type="INT"/></createTable>
            <createTable tableName="tc_drafts"><column name="id" type="INT"/></createTable>
            <rollback><dropTable tableName="tc_devices"/></rollback>
          </changeSet>
          <changeSet id="2"><sql>CREATE TABLE tc_trips (id int)</sql></changeSet>
        </databaseChangeLog>
        --- db/changelog-2.yaml
        databaseChangeLog:
          - changeSet:
              changes:
                - dropTable: {tableName: tc_drafts}
                - renameColumn: {tableName: tc_devices, oldColumnName: old, newColumnName: name}
                - addColumn:
                    tableName: tc_trips
                    columns:
                      - column: {name: device, constraints: {references: tc_devices(id)}}
        --- db/changelog-3.xml
        <databaseChangeLog><changeSet>
        --- src/model/Device.java
        class Device {}
    """)
    assert described(folder) == {"Device": ["name"], "tc_trips": ["id", "device", "Device"]}


def test_classes_may_be_mapped_in_xml(repo):
    folder = repo(r"""
        --- config/Post.orm.xml
        <doctrine-mapping>
          <entity name="App\Post" table="posts">
            <id name="id"/>
            <one-to-many field="replies" target-entity="App\Post"/>
          </entity>
        </doctrine-mapping>
        --- index.php
        <?php echo 1;
    """)
    assert described(folder) == {"Post": ["id", "Post"]}


def test_a_mybatis_mapper_holds_queries(repo):
    folder = repo("""
        --- schema.sql
        CREATE TABLE notes (body text);
        --- mapper/NoteMapper.xml
        <mapper><delete id="clear">delete from notes <where>id = #{id}</where></delete></mapper>
        --- Main.java
        class Main {}
    """)
    (writer,) = cartographer.index_repo(folder).explain("notes").stored.writers
    assert writer.file == "mapper/NoteMapper.xml"


def test_a_model_is_neither_a_migration_nor_a_base_by_chance(repo):
    folder = repo("""
        --- shop/models/account_migration.py
        from django.db import models
        class AccountMigration(models.Model): ...
        class Retry(AccountMigration): ...
        --- shop/probe.py
        def probe(db): db.execute("CREATE TABLE probe (id int)")
    """)
    assert set(described(folder)) == {"AccountMigration", "Retry"}


def test_a_script_that_can_uninstall_still_leaves_its_tables(repo):
    folder = repo("""
        --- install.php
        <?php
        $sql[] = "CREATE TABLE feed (id int); CREATE TABLE entry (id int)";
        $sql[] = "CREATE TABLE tag (id int)";
        $sql[] = "DROP TABLE feed, entry, tag";
    """)
    assert {each.name for each in cartographer.map_repo(folder).entities} == {
        "feed",
        "entry",
        "tag",
    }


def test_a_model_that_a_tool_wrote_from_the_database_is_an_entity(repo):
    folder = repo("""
        --- Cargo.toml
        [package]
        name = "registry"
        --- src/main.rs
        mod crate_meta;
        fn main() {}
        --- src/crate_meta.rs
        //! `SeaORM` Entity, @generated by sea-orm-codegen 1.1
        use sea_orm::entity::prelude::*;
        #[sea_orm(table_name = "crate_meta")]
        pub struct Model { pub id: i64, pub version: String }
    """)
    assert [each.name for each in cartographer.map_repo(folder).entities] == ["CrateMeta"]


def test_an_association_is_no_field_where_the_table_gives_the_fields(repo):
    folder = repo(
        """
        --- Gemfile
        gem "rails"
        --- db/schema.rb
        ActiveRecord::Schema.define do
          create_table "todos" do |t|
            t.text "notes"
          end
        end
        --- app/models/todo.rb
        class Todo < ActiveRecord::Base
          has_many :predecessors, through: :dependencies
        end
        """
    )
    (todo,) = cartographer.map_repo(folder).entities
    assert ([field.name for field in todo.fields], todo.relations) == (["notes"], ())
