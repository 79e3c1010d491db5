"""The map's whole lists, and each step's own code."""

import cartographer
from tests.running import TIDES

SHOP = """
--- requirements.txt
flask
celery
--- shop/app.py
import os

import click
from celery import shared_task
from flask import Flask
from sqlalchemy import Column, Integer
from sqlalchemy.orm import Session, declarative_base

app = Flask(__name__)
Base = declarative_base()


class Order(Base):
    __tablename__ = "orders"
    id = Column(Integer, primary_key=True)


@app.post("/orders")
def place_order():
    Session().add(Order())
    send_receipt.delay()


@shared_task
def send_receipt():
    print(os.environ["MAIL_FROM"], Session().query(Order).all())


@click.group()
def cli():
    pass


@cli.command()
def export():
    pass
--- web/cart.js
export function checkout() {
  return fetch("/orders", { method: "POST" });
}
"""


def test_a_symbol_has_its_uses_links_entities_and_settings(repo):
    data = cartographer.map_repo(repo(SHOP))
    named = {symbol.symbol: symbol for symbol in data.symbols}

    def links(name):
        return [(data.symbols[link.target].symbol, link.via) for link in named[name].links]

    assert links("checkout") == [("place_order", "http")]
    assert links("place_order") == [("send_receipt", "queue")]
    assert "Order" in [data.symbols[used].symbol for used in named["place_order"].uses]
    assert [data.entities[n].name for n in named["place_order"].writes] == ["Order"]
    assert [data.entities[n].name for n in named["send_receipt"].reads] == ["Order"]
    assert [data.configuration[n].name for n in named["send_receipt"].settings] == ["MAIL_FROM"]


def test_commands_and_jobs_are_listed(repo):
    data = cartographer.map_repo(repo(SHOP))
    assert [command.symbol for command in data.commands] == ["export"]
    assert [job.symbol for job in data.jobs] == ["send_receipt"]


def test_a_steps_code_skips_a_long_docstring_and_ends_with_its_function(repo):
    docstring = '"""Print the tides.\n' + "    More words.\n" * 20 + '    """'
    root = repo(TIDES.replace('"""Print the tides of one port."""', docstring))
    head, body = cartographer.map_repo(root).paths[0].steps[0].code
    assert head.text.startswith("def main():")
    assert body.text.split() == [
        "table",
        "=",
        "Table(sys.argv[1])",
        "print(render(table.heights()))",
    ]
    assert (head.remaining, body.remaining) == (22, 0)


def test_a_convention_is_named_in_the_maps_language(repo):
    root = repo('--- run.py\nif __name__ == "__main__":\n    print(1)\n')
    assert "主程序判断" in cartographer.map_repo(root, language="zh").entrypoints[0].evidence
