"""The fixed-point solver, on hand-built cells."""

from itertools import pairwise

from cartographer.linking.solver import MOST_VALUES, Solver
from cartographer.linking.values import Cell, External


def settled(solver, cell):
    return set(solver.answer(solver.read, cell))


def test_a_flow_runs_only_when_its_cell_is_read_and_only_once():
    solver, runs = Solver(0), []
    cell = solver.cell(lambda: runs.append(1) or ("a",))
    solver.settle()
    assert not runs
    assert settled(solver, cell) == settled(solver, cell) == {"a"}
    assert runs == [1]


def test_values_go_round_a_cycle_and_late_ones_reach_earlier_readers():
    solver, cells = Solver(0), [Cell() for _ in range(3)]
    for number, cell in enumerate(cells):
        solver.feed(cell, tuple, [number])
        solver.copy(cells[number - 1], cell)
    assert settled(solver, cells[0]) == {0, 1, 2}
    solver.feed(cells[1], tuple, ["late"])
    assert all(settled(solver, cell) == {0, 1, 2, "late"} for cell in cells)


def test_a_long_chain_does_not_exhaust_the_stack():
    solver, cells = Solver(0), [Cell() for _ in range(5000)]
    solver.feed(cells[0], tuple, ["a"])
    for source, target in pairwise(cells):
        solver.copy(source, target)
    assert settled(solver, cells[-1]) == {"a"}


def test_a_cell_holds_few_objects_but_a_long_registry():
    solver = Solver(0)
    objects = solver.cell(lambda: [External(str(number)) for number in range(50)])
    assert len(settled(solver, objects)) <= 12
    assert len(settled(solver, solver.cell(range, 200))) == 200
    assert len(settled(solver, solver.cell(range, 1000))) <= MOST_VALUES


def test_cells_stay_small_once_the_allowance_is_spent():
    def after_a_million_values(sites):
        solver = Solver(sites)
        settled(solver, solver.cell(lambda: [0] * 1_000_000))
        return len(settled(solver, solver.cell(range, 100)))

    assert after_a_million_values(sites=0) <= 4
    assert after_a_million_values(sites=100) == 100
