"""The graph depends neither on the order of the files nor on that of the solver's work."""

from random import Random

import pytest

import cartographer
from cartographer import linking
from cartographer.linking.resolver import Resolver
from cartographer.linking.solver import Solver

CLASSES, FUNCTIONS, FILES = 40, 24, 6


def tangle(random):
    """Functions that pass each other more objects than fit, through calls, lists and fields."""

    def function():
        return f"f{random.randrange(FUNCTIONS)}"

    def value():
        made = f"C{random.randrange(CLASSES)}()"
        return random.choice([made, made, "a", "b", "[a]", "b[0]", "a.held", f"{function()}(b, a)"])

    parts = ["--- classes.py"]
    for number in range(CLASSES):
        base = f"(C{number % 2})" if 1 < number < CLASSES // 2 else ""
        parts.append(f"class C{number}{base}:\n    def run(self, it): self.held = it")
    for file in range(FILES):
        parts += [f"--- m{file}.py", "from classes import *"]
        parts += [f"from m{n % FILES} import f{n}" for n in range(FUNCTIONS) if n % FILES != file]
        for number in range(file, FUNCTIONS, FILES):
            parts.append(f"def f{number}(a, b):\n    a.run({value()})")
            parts += [f"    {function()}({value()}, {value()})" for _ in range(6)]
            parts.append(f"    return {value()} or {value()}")
    return "\n".join(parts) + "\n"


def shuffle_the_work(monkeypatch, random):
    resolve, run, next_round = linking._resolve, Resolver.run, Solver.next_round

    def shuffled(items):
        return random.sample(items, len(items))

    def run_shuffled(resolver):
        units, resolver.units = resolver.units, shuffled(resolver.units)
        run(resolver)
        resolver.units = units

    monkeypatch.setattr(linking, "_resolve", lambda a, files, b: resolve(a, shuffled(files), b))
    monkeypatch.setattr(Resolver, "run", run_shuffled)
    monkeypatch.setattr(Solver, "next_round", lambda solver: shuffled(next_round(solver)))


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_files_and_work_give_the_same_calls(repo, monkeypatch, seed):
    random = Random(seed)
    folder = repo(tangle(random))
    calls = cartographer.index_repo(folder, cache=False).calls
    assert any(call.rule == "receiver" for call in calls)
    shuffle_the_work(monkeypatch, random)
    assert cartographer.index_repo(folder, cache=False).calls == calls
