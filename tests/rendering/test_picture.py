"""The picture's layout, on areas that use one another in cycles."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from cartographer.records.map import Area
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.picture.areas import plan_areas
from cartographer.rendering.picture.draw import draw
from tests.rendering.samples import TIDES, tangled

# For the wide picture: whether any arrow enters a box, and how many pairs of arrows cross.
MEASURE = """() => {
  const svg = document.querySelector(".wide");
  const boxes = [...svg.querySelectorAll(".box > g")].map((group) => {
    const { e: x, f: y } = group.transform.baseVal[0].matrix;
    const { width, height } = group.firstElementChild.getBBox();
    return { x, y, width, height };
  });
  const curves = [...svg.querySelectorAll(".arrow path:first-child")].map((path) =>
    Array.from({ length: 41 }, (_, i) => path.getPointAtLength((path.getTotalLength() * i) / 40)));
  const inside = (p, b) =>
    p.x > b.x + 1 && p.x < b.x + b.width - 1 && p.y > b.y + 1 && p.y < b.y + b.height - 1;
  const side = (a, b, p) => Math.sign((b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x));
  const meet = (a, b, c, d) =>
    side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
  const cross = (one, other) => one.slice(1).some((b, i) =>
    other.slice(1).some((d, j) => meet(one[i], b, other[j], d)));
  return [
    curves.flat().some((point) => boxes.some((box) => inside(point, box))),
    curves.flatMap((one, i) => curves.slice(0, i).filter((other) => cross(one, other))).length,
  ];
}"""


def picture_of(data, width=700, columns=4):
    phrases = Phrases(data)
    return draw(plan_areas(data, phrases, columns), phrases.words, width)


def test_entry_points_are_on_top_with_core_files_and_the_path_marked():
    picture = picture_of(TIDES)
    boxes = {box.node.key: box for box in picture.boxes}
    assert boxes["cli"].y < boxes["model"].y == boxes["output"].y < boxes["units"].y
    assert [tag.text for tag in boxes["cli"].tags] == ["entry", "1"]
    assert [tag.text for tag in boxes["model"].tags] == ["2\N{EN DASH}4"]
    assert [row.text for row in boxes["model"].rows[2:]] == ["forecast.py", "stations.py"]
    on_path = {line.arrow[:2] for line in picture.lines if line.arrow.on_path}
    assert on_path == {("cli", "model"), ("cli", "output")}


@pytest.mark.parametrize("layers", [1, 4, 100])
def test_cycles_give_neither_a_column_nor_overlapping_boxes(layers):
    for seed in range(15):
        data = tangled(seed, count=12, layers=layers)
        picture = picture_of(data)
        assert 3 <= len({box.y for box in picture.boxes}) <= 6
        assert all(0 <= box.x <= picture.width - box.width for box in picture.boxes)
        for one, other in combinations(picture.boxes, 2):
            assert one.y != other.y or abs(one.x - other.x) > one.width
        uses = {(area.name, use.area) for area in data.areas for use in area.uses}
        assert all(line.arrow.on_path or line.arrow[:2] in uses for line in picture.lines)
        assert len({name for line in picture.lines for name in line.arrow[:2]}) == 12


def test_an_area_that_is_joined_to_nothing_stays_out_of_the_way():
    data = replace(TIDES, areas=(*TIDES.areas, Area("loose", "", 0, (), 1, 1)))
    heights = {box.node.key: box.y for box in picture_of(data).boxes}
    assert heights["loose"] == heights["units"]


def test_a_great_many_areas_give_a_picture_that_keeps_the_path():
    picture = picture_of(tangled(0, count=80))
    assert len(picture.boxes) == 18
    assert sum(len(box.node.steps) for box in picture.boxes) == 7


def test_arrows_avoid_the_boxes_and_seldom_cross(visit):
    measured = [visit(tangled(seed, count=12)).evaluate(MEASURE) for seed in range(4)]
    assert not any(enters_a_box for enters_a_box, _ in measured)
    assert max(crossings for _, crossings in measured) <= 4
