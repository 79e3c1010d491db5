"""The calls that Python's frameworks make, or whose results only a framework knows."""

import pytest


@pytest.mark.parametrize(
    "use",
    [
        "Book.objects.get(pk=1).lend()",
        "(await Book.objects.filter(out=False).order_by('title').afirst()).lend()",
        "get_object_or_404(Book, pk=1).lend()",
        "book, _ = Book.objects.get_or_create(); book.lend()",
        "books = Book.objects.all(); [book.lend() for book in books.exclude()]",
        "Loan.objects.last().book.lend()",
    ],
)
def test_a_django_query_returns_its_model(linked, use):
    code = linked(f"""
        --- library.py
        from django.db import models
        from django.shortcuts import get_object_or_404
        class Loan(models.Model):
            book = models.ForeignKey("library.Book")
            def lend(self): ...
        class Book(models.Model):
            def lend(self): ...
        async def view(): {use}
    """)
    assert code.called("view") == {"Book.lend"}


def test_a_fastapi_handler_calls_each_kind_of_dependency(linked):
    code = linked("""
        --- app.py
        from typing import Annotated
        from fastapi import Depends, FastAPI, Security
        class Page:
            def __init__(self, size=10): ...
        class Needs:
            def __init__(self, role): ...
            def __call__(self): ...
        def user(): ...
        def audit(): ...
        def unused(): ...
        app = FastAPI()
        @app.get("/", dependencies=[Depends(audit)])
        def home(u: Annotated[str, Security(user)], p: Page = Depends(), _=Depends(Needs("a"))):
            ...
    """)
    assert code.called("home") == {"audit", "user", "Page.__init__", "Needs.__call__"}


def test_calling_a_torch_module_runs_its_forward(linked):
    code = linked("""
        --- model.py
        from torch import nn
        class Block(nn.Module):
            def forward(self, x): ...
        class Net(nn.Module):
            def __init__(self):
                self.first = Block()
                self.rest = nn.ModuleList([Block()])
            def forward(self, x): return self.first(x)
            def deep(self, x):
                for block in self.rest:
                    block(x)
    """)
    assert code.called("Net.forward") == code.called("Net.deep") == {"Block.forward"}
