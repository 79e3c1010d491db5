"""The fixed-point solver, on hand-built cells."""

from itertools import pairwise, permutations

from cartographer.linking.solver import Solver
from cartographer.linking.values import Cell


def unlimited():
    return Solver(lambda cell, arrivals: arrivals)


def settled(solver, cell):
    return set(solver.answer(solver.read, cell))


def test_a_flow_runs_only_when_its_cell_is_read_and_only_once():
    solver, runs = unlimited(), []
    cell = solver.cell(lambda: runs.append(1) or ("a",))
    solver.settle()
    assert not runs
    assert settled(solver, cell) == settled(solver, cell) == {"a"}
    assert runs == [1]


def test_values_go_round_a_cycle_and_late_ones_reach_earlier_readers():
    solver, cells = unlimited(), [Cell() for _ in range(3)]
    for number, cell in enumerate(cells):
        solver.feed(cell, tuple, [number])
        solver.copy(cells[number - 1], cell)
    assert settled(solver, cells[0]) == {0, 1, 2}
    solver.feed(cells[1], tuple, ["late"])
    assert all(settled(solver, cell) == {0, 1, 2, "late"} for cell in cells)


def test_a_long_chain_does_not_exhaust_the_stack():
    solver, cells = unlimited(), [Cell() for _ in range(5000)]
    solver.feed(cells[0], tuple, ["a"])
    for source, target in pairwise(cells):
        solver.copy(source, target)
    solver.settle()
    assert settled(solver, cells[-1]) == {"a"}


def test_a_cycle_of_rules_that_are_not_monotone_ends_alike_wherever_it_is_entered():
    def outcome(order):
        solver, cells = unlimited(), []
        for number in range(3):
            cells.append(solver.cell(lambda n=number: solver.read(cells[n - 1]) or [n]))
        for number in order:
            solver.read(cells[number])
        return tuple(frozenset(settled(solver, cell)) for cell in cells)

    assert len(set(map(outcome, permutations(range(3))))) == 1


def test_a_flow_that_always_finds_something_new_ends():
    solver = unlimited()
    # The flow gives up at 1,000, so that a solver without a limit fails here and does not hang.
    cell = solver.cell(lambda: [min(len(solver.read(cell)), 1000)])
    assert 1 < len(settled(solver, cell)) < 100
