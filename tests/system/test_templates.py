"""Forms and links in server templates reach the routes that answer them."""

import random

import pytest

import cartographer
from tests.support import write_repo

FLASK = """
--- app.py
from flask import Flask, render_template
app = Flask(__name__)
@app.get("/notes")
def index(): ...
@app.post("/notes")
def create(): ...
@app.get("/notes/<key>/edit")
def edit(key): return render_template("notes/page.html")
@app.post("/notes/<key>/edit")
def update(key): ...
@app.get("/notes/<key>/history")
def history(key): ...
@app.delete("/notes/<key>")
def remove(key): ...
@app.get("/<user>")
def profile(user): ...
@app.post("/<user>/follow")
def follow(user): ...
"""

RAILS = """
--- config/routes.rb
Rails.application.routes.draw do
  resources(:posts) { post :pin, on: :member }
end
--- app/controllers/posts_controller.rb
class PostsController
  def index; end
  def create; end
  def show; end
  def update; end
  def destroy; end
  def pin; end
end
"""


@pytest.fixture
def index_of(tmp_path):
    return lambda fixture: cartographer.index_repo(write_repo(tmp_path, fixture), complete=True)


def reached(index):
    return {link.callee.partition("::")[2] for link in index._graph.links}


@pytest.mark.parametrize(
    ("suffix", "markup", "handlers"),
    [
        ("html", '<a href="/notes?page=2#top">', {"index"}),
        ("html", "<FORM ACTION=/notes METHOD=post>", {"create"}),
        ("html", '<a href="{{ url_for("history", key=note.key) }}">', {"history"}),
        ("html", """<form method="post" action="{% url 'create' a.b %}">""", {"create"}),
        ("html", '<a {% if a > b %}class="c"{% endif %} href="{{ .BaseURL }}/notes">', {"index"}),
        ("html", '<button hx-delete="/notes/{{ note.key }}">', {"remove"}),
        ("html", '<form method="post"><button formaction="/notes">', {"create", "update"}),
        ("html", '<a href="history">', {"history"}),
        ("html", '<a href="#" th:href="@{/notes/{k}/history(k=${note.key})}">', {"history"}),
        ("html", "<a th:href=\"@{'/notes/' + ${note.key} + '/edit'}\">", {"edit"}),
        ("html", '<![odd]><a href="/notes">', {"index"}),
        ("html", '<a href="{{ args.public_path_as_str() }}/notes">', {"index"}),
        ("html", '<base href="{{ .BasePath }}/"><a href="notes">', {"index"}),
        ("html", '<tr data-url="/notes/{{ key }}/history">', {"history"}),
        ("html", "<script>// it's\nfetch('/notes', {method: 'POST'})</script>", {"create"}),
        ("html", "<script>fetch(`${baseUrl}/notes/${key}/history`)</script>", {"history"}),
        ("html", "<script>$.ajax({url: '/notes/' + key, type: 'DELETE'})</script>", {"remove"}),
        ("html", "<script>const to = '{{ url_for('index') }}'; $.post(to)</script>", {"create"}),
        ("html", "<script>axios.post({{ url_for('index')|tojson }})</script>", {"create"}),
        ("html", "<script>xhr.open('POST', '{{ root }}/notes')</script>", {"create"}),
        ("html", """<b onclick="fetch('/notes/{{ key }}', {method: 'delete'})">""", {"remove"}),
        ("html", """<a href="{{ url_for('.history', key=1) }}">""", {"history"}),
        ("html", '<form method="post" action="{{ note.url }}/edit">', {"update"}),
        ("html", """<b data-url='{{ link "/notes/%d" .ID }}'>""", {"remove"}),
        ("html", """<b onclick="location.href = '/notes/{{ key }}/history'">""", {"history"}),
        ("html", '<a href="{{ note.url }}/history">', {"history"}),
        ("html", '<a href="{{ AppURL }}notes">', {"index"}),
        ("html", '<form method="post" action="{{ request.get_full_path }}">', {"update"}),
        ("html", "<script>var at = ctx + 'notes'; $.post(at + '/1/edit')</script>", {"update"}),
        ("html", "<script>forms.save('/notes', data)</script>", {"create"}),
        ("html", "<script>table({type: 'POST', url: '/notes'})</script>", {"create"}),
        ("html", "<script>table({listUrl: '/notes'}, {type: 'POST'})</script>", {"index"}),
        ("html", "<script>Shop.Api.Delete('/notes/' + key)</script>", {"remove"}),
        ("html", "<script>var to = /*[[@{/notes}]]*/ '';\n$.post(to)</script>", {"create"}),
        ("jsp", '<c:url value="/notes/${key}/history" var="past"/>', {"history"}),
        ("jsp", '<form:form modelAttribute="note">', {"update"}),
        ("html", '<form method="post" action="{{ .Where }}/{{ .User }}/follow">', {"follow"}),
        ("templ", '<a href={ templ.URL(fmt.Sprintf("/notes/%d/history", id)) }>', {"history"}),
        ("phtml", '<a href="/notes/<?= $key ?>/history">', {"history"}),
        ("blade.php", """<x-modal :action="route('create')">""", {"create"}),
        ("tpl", '<a href="{$base_path}/notes/{$note.key}/edit">', {"edit"}),
        ("pug", "li: a.b(href='/notes/' + note.key + '/edit', title='x') Edit", {"edit"}),
        ("pug", "a(href=`/notes/${key}/history`)\n//-\n  a(href='/notes')", {"history"}),
        ("pug", "form#new(\n  action='/notes'\n  method='post'\n)", {"create"}),
        ("scala.html", '<form action="@context.path/notes" method="POST">', {"create"}),
        ("tmpl", '<a href="{{ routePath "/notes/%d/edit" .ID }}">', {"edit"}),
        ("html", """<a href="{{ base_url + '/notes' }}">""", {"index"}),
        ("hbs", '{{!-- <a href="/notes"> --}}<a href="/notes/{{key}}/edit">', {"edit"}),
        ("twig", """<a href="{{ path('edit', {key: a ~ 'b'}) }}">""", {"edit"}),
        ("jsp", '<form:form action="${request.contextPath}/notes" method="post">', {"create"}),
        ("cshtml", '<a href="~/notes/@Model.Find("a").Key/edit">a@b.c</a>', {"edit"}),
        ("blade.php", """<a href="{{ url('notes/' . $note->key . '/edit') }}">""", {"edit"}),
        (
            "blade.php",
            """<form method="post" action="{{ route('remove', $n) }}">@method('DELETE')</form>""",
            {"remove"},
        ),
        (
            "html",
            '<form method="post" action="/notes/1"><input name="_method" value="delete"></form>',
            {"remove"},
        ),
    ],
)
def test_a_link_reaches_its_handler(index_of, suffix, markup, handlers):
    assert reached(index_of(f"{FLASK}--- templates/notes/page.{suffix}\n{markup}\n")) == handlers


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="https://example.org/notes"><a href="//example.org/notes"><a href="mailto:a">',
        '<a href="#notes"><a href="{{ note.url }}"><a href="/{{ anything }}">',
        "<script>// fetch('/notes')\n/* fetch('/notes') */ cache.fetch('/notes')</script>",
        "<script>fetch('/notes', options); fetch('/notes', {method})</script>",
        "<script>fetch('/notes', {...rest}); fetch(other + '/notes')</script>",
        "<script>let to = '/notes'; to += key; fetch(to)</script><pre>fetch('/notes')</pre>",
        '<a href="{{ author.website }}/notes">',
        '<form method="dialog">',
        '<a href="/logo.png"><link href="/notes">',
        """{# <a href="/notes"> #}<!-- <a href="{{ url_for('index') }}"> -->""",
        '<form action="/notes" method="put"></form><form></form>',
    ],
)
def test_a_template_that_requests_no_route_stays_out_of_the_graph(index_of, markup):
    index = index_of(f"{FLASK}--- templates/notes/page.html\n{markup}\n")
    assert reached(index) == set()
    assert {symbol.file for symbol in index.symbols} == {"app.py"}


@pytest.mark.parametrize(
    "inclusion",
    [
        '{% include "parts/form.html" with a=b %}',
        "{% extends 'parts/form.html' %}",
        '{{ template "form" . }}',
        "{{> parts/form note}}",
    ],
)
def test_a_fragment_sends_its_form_to_the_page_that_includes_it(index_of, inclusion):
    page = f"--- templates/notes/page.html\n{inclusion}\n"
    fragment = '--- templates/parts/form.html\n<form method="post"></form>\n'
    assert reached(index_of(FLASK + page + fragment)) == {"update"}


@pytest.mark.parametrize(
    ("view", "markup", "actions"),
    [
        ("show.html.erb", '<%= link_to "All", posts_path(page: 2) %>', {"index"}),
        ("show.html.erb", "<%= link_to post_url(@post) do %>", {"show"}),
        (
            "show.html.erb",
            '<%= link_to "X", post_path(p), data: {turbo_method: :delete} %>',
            {"destroy"},
        ),
        ("show.html.erb", '<%= button_to "New", posts_path %>', {"create"}),
        ("show.html.erb", '<%= own_helper "Pin", pin_post_path(p) %>', {"pin"}),
        ("show.html.erb", "<%= link_to 'All', :action => 'index' %>", {"index"}),
        ("show.html.erb", "<%# link_to 'All', posts_path %><%= user.posts_url %>", set()),
        ("show.html.erb", "<%= link_to post.title, post %>", {"show"}),
        ("show.html.erb", '<%= button_to "X", @post, method: :delete %>', {"destroy"}),
        ("show.html.erb", '<%= button_to "Pin", [:pin, @post] %>', {"pin"}),
        ("show.html.erb", "<%= link_to post, post.source %>", set()),
        ("show.scala.html", '<form action="@routes.Posts.pin(1)" method="post">', {"pin"}),
        ("new.html.erb", "<%= styled_form_with model: @post do |form| %>", {"create"}),
        ("new.html.erb", "<%= form_with model: @post do |form| %>", {"create"}),
        ("show.html.erb", '<%= form_with(model: Post.new, url: "/posts") do %>', {"create"}),
        ("_form.html.erb", "<%= form_with model: @post, url: post_path(@post) do %>", {"update"}),
        ("_form.html.erb", "<%= form_for(@post) do |form| %>", {"create", "update"}),
        ("show.html.haml", "%p= link_to 'X', post_path(p),\n  method: :delete", {"destroy"}),
    ],
)
def test_rails_helpers(index_of, view, markup, actions):
    index = index_of(f"{RAILS}--- app/views/posts/{view}\n{markup}\n")
    assert reached(index) == {f"PostsController.{action}" for action in actions}


def test_a_template_is_one_symbol_and_its_link_has_its_line(index_of):
    index = index_of(
        f"{FLASK}--- templates/menu.html\n{{% set a = [\n1] %}}\n<a href='/notes'>\n"
        "--- tests/fixtures/page.html\n<a href='/notes'>\n"
    )
    (link,) = index._graph.links
    assert (link.caller, link.line) == ("templates/menu.html::<module>", 3)
    assert [each.id for each in index.symbols if each.file != "app.py"] == [link.caller]
    assert "menu.html" in index.map().to_html()


def test_razor_pages_and_blazor_components_are_routes(index_of):
    index = index_of("""
        --- Web/Pages/Cart/Index.cshtml
        @page "{id:int?}"
        <form asp-page-handler="Empty"></form> <a asp-page="../About">
        --- Web/Pages/Cart/Index.cshtml.cs
        public class IndexModel {
            public void OnGet() {}
            public async Task OnPostEmptyAsync() {}
        }
        --- Web/Pages/About.cshtml
        @page
        --- Web/Components/Counter.razor
        @page "/count/{start}"
    """)
    routes = {(e.method, e.key, e.symbol) for e in index._graph.endpoints if e.side == "serves"}
    model = "Web/Pages/Cart/Index.cshtml.cs::IndexModel"
    assert routes == {
        ("GET", "/Cart/{id?}", f"{model}.OnGet"),
        ("GET", "/Cart/Index/{id?}", f"{model}.OnGet"),
        ("POST", "/Cart/{id?}", f"{model}.OnPostEmptyAsync"),
        ("POST", "/Cart/Index/{id?}", f"{model}.OnPostEmptyAsync"),
        ("GET", "/About", "Web/Pages/About.cshtml::<module>"),
        ("GET", "/count/{start}", "Web/Components/Counter.razor::<module>"),
    }
    assert reached(index) == {"IndexModel.OnPostEmptyAsync", "<module>"}


def test_scrambled_templates_are_read_without_error(index_of):
    pieces = [
        *("<a", "<form", "</form>", "<!--", "-->", ">", "href=", "action=", "th:href=", "method="),
        *("asp-page=", "{{", "}}", "{%", "%}", "<%", "%>", "@page", "=>", "url", "route"),
        *("link_to", "form_with", "model:", "posts_path", *"\"'@()[]{},:./$\n\ufdd0"),
    ]
    chance = random.Random(1)
    files = [
        f"--- views/v{number}.{suffix}\n<a href='/notes'>\n"
        + "".join(chance.choice(pieces) + chance.choice(["", " "]) for _ in range(60))
        + "\n"
        for suffix in ("html", "erb", "haml", "cshtml", "razor", "twig", "blade.php")
        for number in range(40)
    ]
    index = index_of(FLASK + "".join(files))
    assert len({link.caller for link in index._graph.links}) == len(files)


def test_a_template_calls_helpers_and_the_methods_of_what_its_variables_are_named_for(index_of):
    index = index_of(f"""{RAILS}
--- app/helpers/dates_helper.rb
module DatesHelper
  def ago(time); end
  def size; end
end
--- app/models/post.rb
class Record
  def slug; end
end
class Post < Record
  def title; end
end
--- app/views/posts/show.html.erb
<%= ago @comment.post.slug, size: 1 %> <%= page.title %> <%= list(1).size %>
--- frontend/post.component.html
{{{{ post.title }}}}
""")
    called = {call.callee.partition("::")[2] for call in index.calls if ".html" in call.caller}
    assert called == {"DatesHelper.ago", "Record.slug"}


def test_a_dialog_whose_action_a_script_may_set_is_not_sent_to_its_page(index_of):
    page = '--- templates/notes/page.html\n{% include "dialog.html" %}\n'
    dialog = '--- templates/dialog.html\n<form id="rename" method="post"></form>\n'
    assert reached(index_of(FLASK + page + dialog)) == set()


def test_a_handler_may_leave_its_page_to_a_function_beside_it(index_of):
    index = index_of("""
--- app.py
from fastapi import FastAPI
app = FastAPI()
def render_login(request): return pages.TemplateResponse(request=request, name="login.html")
@app.get("/login")
def show(request): return render_login(request)
@app.post("/login")
def enter(): ...
--- templates/login.html
<form method="post"></form>
""")
    assert reached(index) == {"enter"}


def test_a_generic_view_shows_the_template_that_is_named_for_its_model(index_of):
    index = index_of("""
--- shop/urls.py
from django.db import models
from django.urls import path
from django.views import generic
class Book(models.Model): ...
class Add(generic.CreateView):
    model = Book
    def form_valid(self, form): ...
class Edit(generic.UpdateView):
    model = Book
    template_name = "shop/other.html"
class Remove(generic.DeleteView):
    model = Book
urlpatterns = [
    path("add/", Add.as_view()), path("edit/", Edit.as_view()), path("remove/", Remove.as_view())
]
--- shop/templates/shop/book_form.html
<form method="post"></form>
""")
    assert reached(index) == {"Add.form_valid"}


def test_an_element_reaches_the_method_that_it_names(index_of):
    bound = """
--- templates/menu.html.erb
<a data-action="click->side--menu#open"><%= tag.b data: { action: "side--menu#close" } %>
--- controllers/side/menu_controller.js
export default class Menu { open() {} close() {} }
--- controllers/menu_controller.js
export default class Other { open() {} }
--- resources/views/livewire/notes/edit-note.blade.php
<form wire:submit.prevent="save">
--- app/Livewire/Notes/EditNote.php
<?php class EditNote { function save() {} }
"""
    assert reached(index_of(FLASK + bound)) == {"Menu.open", "Menu.close", "EditNote.save"}


def test_an_inline_script_exchanges_messages_with_a_socket(index_of):
    index = index_of("""
--- server.js
const io = require("socket.io")(server);
io.on("connection", (peer) => peer.on("say", function relay() { io.emit("said"); }));
const app = require("express")();
require("express-ws")(app);
app.ws("/rooms/:name", function join() {});
--- views/room.html
<script>
  socket.emit("say"); socket.emit("unheard"); socket.on("said", show);
  const line = new WebSocket("ws://" + location.host + "/rooms/{{ name }}");
</script>
""")
    hops = {(link.caller, link.callee) for link in index.links}
    page = "views/room.html::<module>"
    assert hops == {
        (page, "server.js::relay"),
        ("server.js::relay", page),
        (page, "server.js::join"),
    }


def test_the_form_of_a_record_with_another_name_goes_to_its_own_controller(index_of):
    form = "--- app/views/posts/_form.html.erb\n<%= form_with model: @entry %>\n"
    assert reached(index_of(RAILS + form)) == {"PostsController.create", "PostsController.update"}
