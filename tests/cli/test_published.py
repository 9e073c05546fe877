"""The command on TSPLIB's own files, limited by generations and never by time."""

import csv
import os
from pathlib import Path

import pytest
from command import METRICS, edges, haversine, length, solve

DATA = Path(os.environ.get("CLADIST_DATA", "absent"))
TSPLIB = DATA / "tsplib"
pytestmark = pytest.mark.skipif(not TSPLIB.is_dir(), reason="CLADIST_DATA holds no tsplib folder")


def read_rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def optimum_of(row):
    # This one is listed as a path, without its fixed edge.
    return int(row["optimum"]) + (3869 if row["name"] == "linhp318" else 0)


@pytest.mark.parametrize("row", read_rows(TSPLIB / "optima.csv"), ids=lambda row: row["name"])
def test_instance(row):
    file = next(TSPLIB.glob(row["name"] + ".*tsp"))
    cities, optimum = int(row["cities"]), optimum_of(row)
    allowed = 0 if cities <= 200 else 0.003 if cities <= 1002 else 0.01
    answer = solve(file, "--target", optimum * (1 + allowed), generations=400)
    assert (answer["algorithm"], len(answer["tour"])) == ("eax", cities)
    assert optimum <= answer["length"] <= optimum * (1 + allowed)
    if row["edge_weight_type"] != "EXPLICIT":
        lines = file.read_text().partition("NODE_COORD_SECTION")[2].strip().splitlines()
        points = [[float(x) for x in line.split()[1:]] for line in lines[:cities]]
        metric = METRICS[row["edge_weight_type"]]
        assert answer["length"] == length(answer["tour"], lambda a, b: metric(points[a], points[b]))
    if row["name"] == "linhp318":
        assert {1, 214} in map(set, edges(answer["tour"]))


@pytest.mark.parametrize(("name", "optimum"), [("att532", 27686), ("pr1002", 259045)])
def test_restarts_lead_to_the_optimum(name, optimum):
    assert solve(TSPLIB / f"{name}.tsp", "--target", optimum, generations=600)["length"] == optimum


@pytest.mark.parametrize("algorithm", ["aco", "ga"])
@pytest.mark.parametrize(
    ("file", "optimum"), [("a280.tsp", 2579), ("gr120.tsp", 6942), ("kro124p.atsp", 36230)]
)
def test_the_other_algorithms_reach_the_optimum(algorithm, file, optimum):
    answer = solve(TSPLIB / file, "--algorithm", algorithm, "--target", optimum, generations=1000)
    assert (answer["algorithm"], answer["length"]) == (algorithm, optimum)


@pytest.mark.parametrize(
    ("name", "cities", "wanted"),
    [("pcb442", 442, 221440), ("att532", 532, 309636), ("gr666", 666, 423710)],
)
def test_the_tour_in_file_order_has_tsplibs_length(tmp_path, name, cities, wanted):
    fixed = "".join(f"{a} {b}\n" for a, b in edges(list(range(1, cities + 1))))
    file = tmp_path / f"{name}.tsp"
    text = (TSPLIB / file.name).read_text()
    file.write_text(text.replace("NODE_COORD_", f"FIXED_EDGES_SECTION\n{fixed}-1\nNODE_COORD_"))
    assert solve(file, "--population", 2, generations=1)["length"] == wanted


def test_czech_cities():
    rows = read_rows(DATA / "cities/czechia.csv")
    places = [(float(row["lat"]), float(row["lng"])) for row in rows]
    answer = solve(DATA / "cities/czechia.csv")
    assert answer["names"] == [rows[city - 1]["name"] for city in answer["tour"]]
    assert answer["length"] == pytest.approx(
        length(answer["tour"], lambda a, b: haversine(places[a], places[b])), rel=1e-12
    )
