import itertools
import random

import pytest
from command import METRICS, edges, length, refusal, solve

N = 8
SQUARE = """NAME : square
TYPE : TSP
DIMENSION : 8
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 20 20
3 0 10
4 20 0
5 10 20
6 10 0
7 0 20
8 20 10
EOF
"""
MATRIX = """TYPE: TSP
DIMENSION: 3
EDGE_WEIGHT_TYPE: EXPLICIT
EDGE_WEIGHT_FORMAT: FULL_MATRIX
EDGE_WEIGHT_SECTION
0 1 2
1 0 3
2 3 0
EOF
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "problem.tsp"


def expect_optimal(file, distance):
    answer = solve(file)
    best = min(length([1, *rest], distance) for rest in itertools.permutations(range(2, N + 1)))
    assert isinstance(answer["length"], int)
    assert answer["length"] == length(answer["tour"], distance) == best


@pytest.mark.parametrize("kind", METRICS)
def test_weight_types(file, kind):
    rng = random.Random(kind)
    reach = {"GEO": 80, "XRAY1": 170, "XRAY2": 170}.get(kind, 3e7)  # past float32's integers
    axes = 3 if "3D" in kind or "XRAY" in kind else 2
    points = [[round(rng.uniform(-reach, reach), 2) for _ in range(axes)] for _ in range(N)]
    rows = "".join(f"{i} {' '.join(map(str, p))}\n" for i, p in enumerate(points, 1))
    file.write_text(f"DIMENSION: {N}\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n{rows}")
    table = [[METRICS[kind](a, b) for b in points] for a in points]
    expect_optimal(file, lambda a, b: table[a][b])


@pytest.mark.parametrize("order", ["ROW", "COL"])
@pytest.mark.parametrize("diagonal", ["", "DIAG_"])
@pytest.mark.parametrize("half", ["UPPER", "LOWER"])
def test_triangular_formats(file, half, diagonal, order):
    rng = random.Random(1)
    weights = {frozenset(pair): rng.randrange(999) for pair in itertools.combinations(range(N), 2)}
    cells = [(r, c) if order == "ROW" else (c, r) for r in range(N) for c in range(N)]
    listed = [(r, c) for r, c in cells if (diagonal if r == c else (r < c) == (half == "UPPER"))]
    file.write_text(
        f"TYPE: TSP\nDIMENSION: {N}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        f"EDGE_WEIGHT_FORMAT: {half}_{diagonal}{order}\nEDGE_WEIGHT_SECTION\n"
        + " ".join(str(weights.get(frozenset(cell), 0)) for cell in listed)
    )
    expect_optimal(file, lambda a, b: weights[frozenset((a, b))])


def test_asymmetric_matrix_ignores_its_diagonal(file):
    rng = random.Random(2)
    matrix = [[10**12 if a == b else rng.randrange(999) for b in range(N)] for a in range(N)]
    file.write_text(
        f"TYPE: ATSP\nDIMENSION: {N}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
        "EDGE_WEIGHT_SECTION\n" + "\n".join(str(x) for row in matrix for x in row)
    )
    expect_optimal(file, lambda a, b: matrix[a][b])


def test_fixed_edges(file):
    file.write_text(SQUARE.replace("NODE_", "FIXED_EDGES_SECTION\n1 2\n4 7\n-1\nNODE_"))
    pairs = [set(edge) for edge in edges(solve(file)["tour"])]
    assert {1, 2} in pairs
    assert {4, 7} in pairs


def test_fixed_edges_of_an_atsp_have_a_direction(file):
    fixed = SQUARE.replace("NODE_", "FIXED_EDGES_SECTION\n1 3\n4 8\n-1\nNODE_")
    file.write_text(fixed.replace(": TSP", ": ATSP"))
    assert {(1, 3), (4, 8)} <= set(edges(solve(file)["tour"]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \n\n\t"),
        ("\nEOF\n", ""),
        (" : ", ":"),
        (" : ", " "),
        (" ", "\t"),
        (
            "NAME : square\nTYPE : TSP\nDIMENSION : 8",
            "\ufeffdimension : 8\nCOMMENT: ž: 9\ntype: tsp",
        ),
        ("1 0 0\n2 20 20", "2 2.0e+01 +20.\n01 0 -0"),
    ],
)
def test_files_as_people_save_them(file, old, new):
    file.write_bytes(SQUARE.replace(old, new).encode())
    assert solve(file)["length"] == 80


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (SQUARE[: SQUARE.index("6 10")], ":10: NODE_COORD_SECTION ends after 5 of 8 cities"),
        (SQUARE[: SQUARE.index(" 10\nEOF")], ":13: city 8 has only 1 of its 2 coordinates"),
        (SQUARE[: SQUARE.index("NODE_")], "no NODE_COORD_SECTION"),
        (
            SQUARE.replace("EOF", "9 1 1"),
            ":14: expected a TSPLIB keyword, found '9' (is there more",
        ),
        (SQUARE.replace("3 0 10", "3 0"), ":8: city 3 has only 1"),
        (SQUARE.replace("3 0 10", "3 0 10 4"), ":8: city 3 has more than 2"),
        (SQUARE.replace("3 0 10", "3 0 1O"), ":8: '1O' is not a number"),
        (SQUARE.replace("3 0 10", "3 0 nan"), ":8: 'nan' is not a number"),
        (SQUARE.replace("3 0 10", "3 0 1,5"), "decimal point"),
        (SQUARE.replace("3 0 10", "2 0 10"), ":8: city 2 is listed twice"),
        (SQUARE.replace("3 0 10", "0 0 10"), ":8: the city number 0 is outside 1..8"),
        (SQUARE.replace("3 0 10", "3 0 1e10"), "limited to 2147483647"),
        (SQUARE.replace("EUC_2D", "EUC_4D"), ":4: unknown EDGE_WEIGHT_TYPE 'EUC_4D'; known are"),
        (SQUARE.replace("EUC_2D", "SPECIAL"), "list them as EXPLICIT"),
        (SQUARE.replace(": TSP", ": CVRP"), ":2: TYPE is 'CVRP'"),
        (SQUARE.replace(": 8", ": -8"), ":3: DIMENSION is '-8'"),
        (SQUARE.replace(": 8", ": 99999999999999999999"), "past the limit of 200000"),
        (SQUARE.replace("DIMENSION : 8\n", ""), "DIMENSION must come before"),
        (SQUARE.replace("EOF", "DIMENSION: 9"), "given twice"),
        (SQUARE.replace("EOF", "EDGE_DATA_SECTION"), "EDGE_DATA_SECTION is not part"),
        (SQUARE.replace("EOF", "FIXED_EDGES_SECTION\n1 2"), "does not end with -1"),
        (SQUARE.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n1 3\n1 4\n-1"), ":17: this fixed edge"),
        ("\0".join(SQUARE), "not plain text"),
        (MATRIX.replace("2 3 0\n", ""), "ends in row 3 of a FULL_MATRIX"),
        (MATRIX.replace("2 3 0", "2 4 0"), ":8: cities 2 and 3 are 3 apart one way and 4"),
        (MATRIX.replace("FULL_MATRIX", "UPPER_ROW"), "more data than DIMENSION"),
        (MATRIX.replace("FULL_MATRIX", "SPIRAL"), "unknown EDGE_WEIGHT_FORMAT 'SPIRAL'"),
        (MATRIX.replace(": 3", ": 10001"), "past the limit of 10000 for a matrix"),
    ],
)
def test_malformed_files_name_the_cause(file, text, message):
    file.write_text(text)
    complaint = refusal("tsp", file)
    assert str(file) in complaint
    assert message in complaint
