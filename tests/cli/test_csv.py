import csv
import math

import pytest
from command import CAPITALS, haversine, length, refusal, solve

CLEAN = "name,x,y\nPlzeň,0,0\nB,1500.5,0\nC,1500.5,2.25\nD,0,2.25\n"
PERIMETER = 2 * (1500.5 + 2.25)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "cities.csv"


def test_latitude_and_longitude_give_kilometres():
    rows = list(csv.DictReader(CAPITALS.read_text(encoding="utf-8").splitlines()))
    places = [(float(row["latitude"]), float(row["longitude"])) for row in rows]
    answer = solve(CAPITALS)
    wanted = length(answer["tour"], lambda a, b: haversine(places[a], places[b]))
    assert answer["length"] == pytest.approx(wanted, rel=1e-12)
    assert answer["names"] == [rows[city - 1]["name"] for city in answer["tour"]]


def test_degrees_in_german_are_not_radians(file):
    file.write_text("Latitude (Grad),Longitude (Grad)\n0,0\n0,1\n")
    assert solve(file)["length"] == pytest.approx(2 * haversine((0, 0), (0, 1)))


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_real_distances_work_at_any_scale(file, scale):
    angles = [2 * math.pi * (7 * i % 44) / 44 for i in range(44)]
    file.write_text(
        "x,y\n" + "".join(f"{scale * math.cos(a)},{scale * math.sin(a)}\n" for a in angles)
    )
    perimeter = scale * 88 * math.sin(math.pi / 44)
    answer = solve(file, "--target", perimeter * 1.000001)
    assert answer["length"] == pytest.approx(perimeter, rel=1e-12)
    assert answer["reason"] == "target"
    assert "names" not in answer


def test_cities_in_one_place(file):
    file.write_text("x,y\n" + "3,4\n" * 44)
    assert solve(file)["length"] == 0


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").strip(),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1500", "1.500"),
        CLEAN.replace("1500.5", '"1,500.5"'),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("1500", "\u22121\u00a0500"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        CLEAN.replace("name,x,y", '"City Name", X (m),Y_coord'),
        CLEAN.replace("name,x,y", 'name,"X\n(m)","Y\r\n(m)"'),
        'Survey of 5" pipes, 2024\n\nsep=,\n' + CLEAN,
        'Y,note,Name,X\n0,"two\nlines",Plzeň,0\n0,,B,1500.5\n2.25,"a ""b"", c",C,1500.5\n2.25,,D,0',
    ],
)
def test_files_as_people_save_them(file, text):
    file.write_bytes(text.encode())
    answer = solve(file)
    assert answer["length"] == PERIMETER
    assert answer["names"][::2] == ["Plzeň", "C"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (b"x,y\n", "no cities"),
        (b"1,2\n3,4\n", "no header row names the columns x and y"),
        (b"x,y,lat,lon\n1,2,3,4\n", ":1: there are both"),
        (b"x,y,X\n1,2,3\n", "more than one column means 'x'"),
        (b"1,2\nx,y\n3,4\n", ":1: this city lies above the header"),
        (b"x,y\n1,2\n\n3,\n", ":4: y is missing"),
        (b"x,y\n1,2\n3,abc\n", ":3: y is 'abc'"),
        (b"x,y\n1,2\n3,inf\n", ":3: y is 'inf'"),
        (b"id,x,y\n1,1,2\n2,3,4\nTotal,4,6\n", ":4: this looks like a row of totals"),
        (b"x,y\n1,5,2,5\n", ":2: the row has 4 cells"),
        (b"x;y\n1,234;5\n6;7\n", ":2: '1,234' could have decimals or thousands"),
        (b"x;y\n1,5;5\n6.5;7\n", ":3: x is '6.5', but other numbers use the other decimal mark"),
        (b'name,x,y\n"A,1,2\nB,3,4\n', ":2: a quotation mark is unclosed"),
        (b"lat,lon\n50,14\n132.5,35\n", ":3: latitude 132.5 is outside -90..90 (are lat and lon"),
        (b"lat (rad),lon (rad)\n1,2\n", "must be in degrees"),
        (b"lat,lon\n50,400\n", "longitude 400"),
        (CLEAN.encode("cp1250"), ":2: the name is not UTF-8"),
        (CLEAN.encode("utf-16"), "save it as CSV UTF-8"),
        pytest.param(b"x,y\n" + b"1,2\n" * 200001, "past the limit of 200000", id="too many"),
    ],
)
def test_malformed_files_name_the_cause(file, content, message):
    file.write_bytes(content)
    complaint = refusal("tsp", file)
    assert str(file) in complaint
    assert message in complaint
