import pytest

import cartographer
from tests.running import commit
from tests.support import write_repo

SHOP = '''
--- pyproject.toml
[project]
name = "shop"
dependencies = ["flask", "sqlalchemy"]

[tool.pytest.ini_options]
--- shop/__init__.py
--- shop/app.py
from flask import Flask

from shop.prices import discount, total

app = Flask(__name__)


@app.post("/orders")
def create_order():
    return total([1, 2])


@app.get("/offers/<code>")
def show_offer(code):
    return discount(code)
--- shop/prices.py
import os

CURRENCY = os.environ.get("SHOP_CURRENCY", "EUR")


def total(prices):
    """With tax."""
    result = 0
    for price in prices:
        result += with_tax(price)
    return result


def with_tax(price):
    return price * 1.2


def discount(code):
    return {"spring": 10}.get(code, 0)
--- shop/models.py
from sqlalchemy import Column, Integer, String
from sqlalchemy.orm import DeclarativeBase


class Base(DeclarativeBase):
    pass


class Order(Base):
    __tablename__ = "orders"
    id = Column(Integer, primary_key=True)
--- migrations/001.sql
CREATE TABLE orders (id INTEGER);
--- web/orders.js
export function placeOrder() {
  return fetch("/orders", { method: "POST" });
}
--- tests/test_checkout.py
def test_ordering(client):
    assert client.post("/orders").status_code == 200
--- tests/test_start.py
import shop.prices


def test_it_loads():
    assert shop
'''


class Project:
    """A committed repository to edit."""

    def __init__(self, root):
        self.root = commit(root)

    def write(self, fixture):
        write_repo(self.root, fixture)

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        (self.root / path).write_text(text.replace(old, new), newline="")

    def diff(self, revisions="HEAD", **options):
        return cartographer.diff_repo(self.root, revisions, jobs=1, **options)

    def changed(self, revisions="HEAD"):
        return {(each.symbol, each.change) for each in self.diff(revisions).changed}


@pytest.fixture
def project(repo):
    return lambda fixture: Project(repo(fixture))


@pytest.fixture
def shop(project):
    return project(SHOP)
