"""A manifest gives the same map however it was saved, and a malformed one still gives a map."""

import random
import re

import pytest

import cartographer
from tests.support import files_of, write_repo

# In each project the first file is the manifest. A line that starts with `~` is a comment, which
# the clean manifest lacks.
PYTHON = "--- lib/tool/__init__.py\n--- lib/tool/cli.py\ndef run(): ...\ndef old(): ...\n"
SCRIPT = "--- main.ts\nimport {f} from 'x/f'\nf()\n--- lib/f.ts\nexport function f() {}\n"
JAVA = "--- src/main/java/a/B.java\npackage a; class B { public static void main(String[] c) {} }\n"
C = "--- main.c\nint main(void) {}\n--- old.c\nint main(void) {}\n"
PROJECTS = {
    "settings": f"""--- cartographer.toml
~# exclude = ["lib"]
exclude = ["__init__.py"]
{PYTHON}""",
    "pyproject": f"""--- pyproject.toml
[project]
name = "tool"
[project.scripts]
~# old = "tool.cli:old"
tool = "tool.cli:run"
[tool.cartographer]
language = "zh"
{PYTHON}""",
    "setup.cfg": f"""--- setup.cfg
[metadata]
name = tool
[options.entry_points]
console_scripts =
~    ; old = tool.cli:old
    tool = tool.cli:run
{PYTHON}""",
    "setup.py": f"""--- setup.py
from setuptools import setup
setup(name="tool", entry_points={{"console_scripts": ["tool = tool.cli:run"]}})
{PYTHON}""",
    "npm": f"""--- package.json
{{"name": "tool",
 "bin": {{"tool": "main.ts"}}}}
{SCRIPT}""",
    "pnpm": f"""--- pnpm-workspace.yaml
packages:
~  # - 'old'
  - 'lib'
--- package.json
{{"private": true}}
--- lib/package.json
{{"name": "x", "main": "f.ts"}}
{SCRIPT}""",
    "tsconfig": f"""--- tsconfig.json
{{"compilerOptions": {{
~  // "paths": {{"x/*": ["old/*"]}},
~  /* Aliases. */
  "paths": {{"x/*": ["./lib/*"]}}}}}}
{SCRIPT}""",
    "go": """--- go.mod
~// module example.org/old
module example.org/tool
--- main.go
package main
import "example.org/tool/lib"
func main() { lib.Run() }
--- lib/lib.go
package lib
func Run() {}
""",
    "cargo": """--- Cargo.toml
[package]
name = "tool"
[[bin]]
name = "tool"
~# path = "old.rs"
path = "start.rs"
--- start.rs
fn main() {}
""",
    "maven": f"""--- pom.xml
<?xml version="1.0" encoding="UTF-8"?>
<project>
~  <!-- <artifactId>old</artifactId> -->
  <artifactId>tool</artifactId>
  <properties><mainClass>a.B</mainClass></properties>
</project>
{JAVA}""",
    "gradle": f"""--- build.gradle
~// mainClass = 'a.Old'
~/* description = 'Old.' */
application {{ mainClass = 'a.B' }}
{JAVA}""",
    "dotnet": """--- Tool.csproj
<Project Sdk="Microsoft.NET.Sdk">
~  <!-- <PackageReference Include="Microsoft.NET.Test.Sdk" /> -->
  <PropertyGroup><OutputType>Exe</OutputType><AssemblyName>tool</AssemblyName></PropertyGroup>
</Project>
--- Program.cs
class Program { static void Main() {} }
""",
    "cmake": f"""--- CMakeLists.txt
~# project(old)
project(tool)
~# enable_testing()
~#[[
~add_executable(old old.c)
~]]
add_executable(tool main.c)
{C}""",
    "make": f"""--- Makefile
~# test: old.c
tool: main.c
\tcc -o tool main.c
{C}""",
    "composer": """--- composer.json
{"name": "a/tool",
 "autoload": {"psr-4": {"Tool\\\\": "lib/"}}}
--- lib/App.php
<?php namespace Tool; class App { function run() {} }
""",
    "gem": """--- tool.gemspec
Gem::Specification.new do |spec|
~  # spec.name = "old"
~  # spec.summary = "Old."
  spec.name = "tool"
  spec.summary = "Does the work."
end
--- lib/tool.rb
module Tool; def self.run; end; end
""",
}


def map_with(root, name, content):
    (root / name).write_bytes(content)
    return cartographer.map_repo(root).to_json()


@pytest.mark.parametrize("kind", PROJECTS)
def test_a_manifest_may_be_saved_in_any_way(tmp_path, kind):
    name, text = next(iter(files_of(PROJECTS[kind]).items()))
    root = write_repo(tmp_path, PROJECTS[kind])
    clean = re.sub(r"(?m)^~.*\n", "", text)
    expected = map_with(root, name, clean.encode())

    assert map_with(root, name, b"") != expected
    assert map_with(root, name, clean.replace("\n", "\r\n").encode("utf-8-sig")) == expected
    # Where a manifest is cited, comments move the line.
    commented = map_with(root, name, re.sub(r"(?m)^~", "", text).encode())
    assert re.sub(r"\d+", "", commented) == re.sub(r"\d+", "", expected)


@pytest.mark.parametrize("kind", sorted(PROJECTS.keys() - {"settings", "pyproject"}))
def test_a_malformed_manifest_still_gives_a_map(tmp_path, kind):
    name, text = next(iter(files_of(PROJECTS[kind]).items()))
    root = write_repo(tmp_path, PROJECTS[kind])
    for content in (text[: len(text) // 2].encode(), random.Random(kind).randbytes(200)):
        assert cartographer.Map.from_json(map_with(root, name, content)).project.files


def test_a_cut_emoji_in_a_manifest_becomes_a_question_mark(repo):
    root = repo(r"""
        --- package.json
        {"name": "tides", "description": "Tide tables \ud83c\udf0a for harbours \ud83c"}
        --- index.js
        export function height() {}
    """)
    assert "Tide tables \N{WATER WAVE} for harbours ?" in cartographer.map_repo(root).to_json()
