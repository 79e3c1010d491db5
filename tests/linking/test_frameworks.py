"""Routes, commands and tasks, with the prefixes under which they are mounted."""


def test_fastapi_prefixes_add_up_through_settings_and_nested_routers(linked):
    index = linked("""
        --- config.py
        class Settings:
            PREFIX: str = "/v1"
        settings = Settings()
        --- tides.py
        from fastapi import APIRouter
        router = APIRouter(prefix="/tides")
        @router.get("/{port}")
        def high_tide(port): ...
        --- server.py
        from fastapi import APIRouter, FastAPI
        import tides
        from config import settings
        api = APIRouter()
        api.include_router(tides.router)
        app = FastAPI()
        app.include_router(api, prefix=settings.PREFIX)
    """)
    assert index.handlers == {"GET /v1/tides/{port}": "high_tide"}
    assert index.entrypoints[0].startswith("server.py")


def test_flask_blueprints_are_mounted_by_a_factory(linked):
    index = linked("""
        --- auth.py
        from flask import Blueprint
        pages = Blueprint("auth", __name__)
        @pages.route("/login", methods=["GET", "POST"])
        def login(): ...
        --- site.py
        from flask import Flask
        def create_app():
            app = Flask(__name__)
            from auth import pages
            app.register_blueprint(pages, url_prefix="/auth")
            return app
    """)
    assert index.handlers == {"GET,POST /auth/login": "login"}


def test_django_includes_name_a_module_or_list_their_routes(linked):
    index = linked("""
        --- shop/__init__.py
        --- shop/views.py
        from django.views import View
        def index(request): ...
        def about(request): ...
        class Basket(View): ...
        --- shop/urls.py
        from django.urls import include, path
        from . import views
        urlpatterns = [
            path("", views.index),
            path("basket/", views.Basket.as_view()),
            path("help/", include([path("about", views.about)])),
        ]
        --- urls.py
        from django.urls import include, path
        urlpatterns = [path("shop/", include("shop.urls"))]
        --- wsgi.py
        from django.core.wsgi import get_wsgi_application
        application = get_wsgi_application()
    """)
    assert index.handlers == {
        "/shop/": "index",
        "/shop/basket/": "Basket",
        "/shop/help/about": "about",
    }


def test_commands_are_named_by_their_groups(linked):
    index = linked("""
        --- tool.py
        import click
        @click.group()
        def cli(): ...
        @cli.command("show")
        def show_all(): ...
        @cli.group()
        def remote(): ...
        @remote.command()
        def add(): ...
    """)
    assert index.handlers == {"show": "show_all", "remote add": "add"}


def test_a_view_that_queries_and_queues_by_itself_has_a_path(linked):
    index = linked("""
        --- app.py
        from celery import shared_task
        from django.core.wsgi import get_wsgi_application
        from django.db import models
        from django.urls import path
        class Post(models.Model): ...
        @shared_task
        def notify(key): ...
        def new(request): notify.delay(1)
        def show(request): return Post.objects.get(pk=1)
        urlpatterns = [path("show", show)]
        application = get_wsgi_application()
    """)
    assert index.called("new") == {"notify"}
    path = index.index.map().paths[0]
    assert [step.symbol for step in path.steps] == ["show"]
    assert "database" in path.ending
