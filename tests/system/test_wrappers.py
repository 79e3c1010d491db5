"""Requests and jobs that pass through an application's own plumbing."""

import cartographer
from tests.support import write_repo

SERVER = """
--- app.py
from flask import Flask
app = Flask(__name__)
@app.get("/notes")
def index(): ...
@app.post("/notes")
def create(): ...
"""


def links_in(folder, fixture):
    graph = cartographer.index_repo(write_repo(folder, fixture), complete=True)._graph
    return {(each.caller.partition("::")[2], each.label) for each in graph.links}


def test_an_empty_fallback_for_the_options_adds_no_request(tmp_path):
    client = """
--- client.js
function send(url, options) {
  options = options || {};
  return fetch(url, options);
}
function save() { send("/notes", {method: "POST"}); }
function load() { send("/notes"); }
"""
    assert links_in(tmp_path, SERVER + client) == {("save", "POST /notes"), ("load", "GET /notes")}


def test_a_parameters_fallback_counts_only_where_the_argument_is_left_out(tmp_path):
    clients = """
--- client.js
function send(url, options) {
  if (options === undefined) options = {method: "GET"};
  return fetch(url, options);
}
function save() { send("/notes", {method: "POST"}); }
function load() { send("/notes"); }
--- client.py
import requests
def call(path, method=None):
    if method is None:
        method = "POST"
    return requests.request(method, "http://localhost" + path)
def read(): call("/notes", "GET")
def write(): call("/notes")
"""
    assert links_in(tmp_path, SERVER + clients) == {
        ("save", "POST /notes"),
        ("load", "GET /notes"),
        ("read", "GET /notes"),
        ("write", "POST /notes"),
    }


def test_a_value_that_is_built_on_a_parameter_is_no_fallback(tmp_path):
    client = """
--- client.js
function send(target) {
  target = target.path;
  return fetch(target);
}
function load() { send({path: "/notes"}); }
"""
    assert links_in(tmp_path, SERVER + client) == {("load", "GET /notes")}


def test_a_job_that_is_both_called_and_linked_is_traced_as_a_queue(tmp_path):
    fixture = """
        --- jobs.rb
        class Mail < ActiveJob::Base
          def perform; end
        end
        def join = Mail.perform_later
    """
    codebase = cartographer.index_repo(write_repo(tmp_path, fixture))._pipeline.knowledge.codebase
    assert [call.rule for call in codebase.calls_from["jobs.rb::join"]] == ["queue"]


def test_a_client_that_is_shared_through_the_window_is_followed(tmp_path):
    client = """
--- boot.js
class Http { post(url) { return fetch(url, {method: "POST"}); } }
window.$http = new Http();
--- editor.js
export function save() { window.$http.post("/notes"); }
"""
    assert links_in(tmp_path, SERVER + client) == {("save", "POST /notes")}


def test_a_builder_gives_each_address_the_method_of_its_own_class(tmp_path):
    client = """
--- client.ts
class Builder {
  constructor(path) { this.url = "/" + path; }
  go(method) { return fetch(this.url, { method }); }
}
class Reading extends Builder { send() { return this.go("GET"); } }
class Writing extends Builder { send() { return this.go("POST"); } }
function load() { new Reading("notes").send(); }
function save() { new Writing("notes").send(); }
"""
    assert links_in(tmp_path, SERVER + client) == {("save", "POST /notes"), ("load", "GET /notes")}


def test_a_wrappers_branches_do_not_add_methods(tmp_path):
    client = """
--- client.js
function send(verb, url) {
  if (verb === "put") return fetch(url, {method: "PUT"});
  return fetch(url, {method: "POST"});
}
const postJson = (url) => send("post", url);
function save() { postJson("/notes"); }
"""
    server = SERVER + '@app.put("/notes")\ndef replace(): ...\n'
    assert links_in(tmp_path, server + client) == {("save", "POST /notes")}


def test_an_address_may_name_its_format(tmp_path):
    client = '--- client.js\nfunction load() { fetch("/notes.json"); }\n'
    assert links_in(tmp_path, SERVER + client) == {("load", "GET /notes")}


def test_the_requests_of_one_file_agree_on_their_base(tmp_path):
    more = """
@app.get("/api/notes")
def listed(): ...
@app.get("/api/tags")
def tags(): ...
--- client.js
function notes() { fetch(window.root + "/notes"); }
function tags() { fetch(window.root + "/tags"); }
"""
    assert links_in(tmp_path, SERVER + more) == {
        ("notes", "GET /api/notes"),
        ("tags", "GET /api/tags"),
    }


def test_an_address_counts_where_no_client_sends_it(tmp_path):
    client = """
--- page.jsx
const Export = () => <a href="/notes">Export</a>;
const Upload = () => <form action="/notes" method="post" />;
const leave = (router) => router.push("/notes");
--- page.vue
<template><a href="/notes">Export</a></template>
"""
    assert links_in(tmp_path, SERVER + client) == {
        ("Export", "GET /notes"),
        ("Upload", "POST /notes"),
        ("template", "GET /notes"),
    }


def test_the_map_says_that_a_deployments_prefix_is_left_out(tmp_path):
    server = """
--- app.js
const app = require("express")();
app.get(process.argv[2] + "/", function home() {});
app.get(process.argv[2] + "/notes", function list() {});
"""
    found = cartographer.map_repo(write_repo(tmp_path, server))
    assert [route.path for route in found.routes] == ["/", "/notes"]
    assert "without the prefix that a deployment may set" in found.to_markdown()
