"""CSV files as data. All forms that should work go into one problem, which compiles once."""

import json

import pytest
from command import answer_to, refusal

VALUES = [[1500.5, -3], [0.25, 2], [7, 1200]]
CLEAN = "name,Výška,unit price\nA,1500.5,-3\nB,0.25,2\nC,7,1200\n"
BARE = "1500.5,-3\n0.25,2\n7,1200\n"
NAMED = {"columns": ["výška", "unit price"]}


def german(text):
    return text.replace(",", ";").replace(".", ",")


def saved(text):
    return {
        "clean": text,
        "windows": "\ufeff" + text.replace("\n", "\r\n"),
        "semicolons": german(text),
        "thousands": german(text).replace("1500", "1.500").replace("1200", "1.200"),
        "quoted thousands": text.replace("1500.5", '"1,500.5"').replace("1200", '"1,200"'),
        "tabs": text.replace(",", "\t"),
        "tabs and decimal commas": german(text).replace(";", "\t"),
        "blank rows": text.replace("\n", ",,\n,,,\n\n"),
        "title": 'Parts of 5" pipes\n\nsep=,\n' + text,
        "no last line end": text.strip(),
    }


FORMS = {
    **{f"named, {name}": (text, NAMED) for name, text in saved(CLEAN).items()},
    **{f"labelled, {name}": (text, {}) for name, text in saved(CLEAN).items()},
    **{f"bare, {name}": (text, {}) for name, text in saved(BARE).items()},
    "case": (CLEAN.replace("Výška,unit price", '"VÝŠKA\n(m)", Unit_Price [$]'), NAMED),
    "order": ('unit price,note,Výška\n-3,"a,\n""b""",1500.5\n2,,0.25\n1200,x,7\n', NAMED),
    "title like a heading": ("Výška\nYear,2024\n" + CLEAN, NAMED),
    "money": (CLEAN.replace("-3", "-$3").replace("1200", '"$1,200.00"'), NAMED),
    "euros": (german(CLEAN).replace("-3", "-3\u00a0€").replace("1200", "1.200,00 €"), NAMED),
    "empty corner": (",a,b\n0,1500.5,-3\n1,0.25,2\n2,7,1200\n", {}),
    "numbers as headings": ("Costs\n,0,1\n0,1500.5,-3\n1,0.25,2\n2,7,1200\n", {"header": True}),
    "numbers as labels": ("1,1500.5,-3\n2,0.25,2\n3,7,1200\n", {"row_labels": True}),
}
COLUMNS = {
    "alone": ("a\n1,5\n2\n", {}, [1.5, 2]),
    "alone, with three decimals": ("a\n1.234\n2.500\n", {}, [1.234, 2.5]),
    "stated comma": ("a;b\n1,234;1\n2;1\n", {"decimal": ","}, [1.234, 2]),
    "stated point": ("a;b\n1,234;1\n2;1\n", {"decimal": "."}, [1234, 2]),
    "settled by another column": ("a\tb\n1.234\t0,5\n2\t1\n", {}, [1234, 2]),
    "not by a list in another": ('a,b\n1.234,"1,5"\n2,1\n', {}, [1.234, 2]),
    "exact heading first": ("A,a,a (kg)\n0,1,0\n0,2,0\n", {}, [1, 2]),
    "truth": ("a,b\nTRUE,1\nfalse,1\n", {}, [1, 0]),
}


def test_files_as_people_save_them(tmp_path):
    cases = {name: (text, keys, VALUES) for name, (text, keys) in FORMS.items()}
    cases |= {n: (text, keys | {"column": "a"}, [v]) for n, (text, keys, v) in COLUMNS.items()}
    data, checks = {}, ""
    for i, (text, keys, rows) in enumerate(cases.values()):
        (tmp_path / f"{i}.csv").write_bytes(text.encode())
        data[f"d{i}"] = {"file": f"{i}.csv"} | keys
        shape = [len(rows[0])] if "column" in keys else [len(rows), len(rows[0])]
        values = [value for row in rows for value in row]
        same = [f"env->shape.d{i}[{axis}] == {length}" for axis, length in enumerate(shape)]
        same += [f"env->d{i}[{at}] == {value}" for at, value in enumerate(values)]
        checks += f"    if (!({' && '.join(same)})) wrong += {2**i}L;\n"
    (tmp_path / "compare.cl").write_text(
        "__attribute__((noinline)) long compare(cld_env env) {\n"
        f"    long wrong = 0;\n{checks}    return wrong;\n}}\n"
        "cld_real objective(cld_candidate c, cld_env env) { return compare(env); }\n"
    )
    problem = {"objective": "compare.cl", "variables": {"x": {"type": "bool"}}, "data": data}
    (tmp_path / "problem.json").write_text(json.dumps(problem))
    answer = answer_to("run", tmp_path / "problem.json", "--generations", 0, "--algorithm", "ga")
    assert len(cases) <= 53  # bits in a double
    assert [name for i, name in enumerate(cases) if int(answer["fun"]) >> i & 1] == []


A = {"column": "a"}


@pytest.mark.parametrize(
    ("content", "keys", "message"),
    [
        (b"a;b\n5;1\n1,234;1\n", A, "data.csv:3: '1,234' could have decimals or thousands: beside"),
        (b'a,b\n"1,234",1\n', A, ":2: '1,234' could have decimals or thousands"),
        (b"a;b\n1.5;1\n", A | {"decimal": ","}, ":2: a is '1.5', but \"decimal\" names the other"),
        (b"a,b\n1,2\n,3\n4,5\n", A, ":3: a is missing"),
        (b"a,b\n1,2\n#N/A,3\n", A, ":3: a is '#N/A'"),
        (b"a,b\n12%,2\n", A, ":2: a is '12%'"),
        ("a,b\n$1,2\n€1,2\n".encode(), A, ":3: '€1' is in another currency"),
        (b"a,b\n1,2\n1,5,2\n", A, ":3: the row has 3 cells and the header 2"),
        (b"b,a\nx,1\nTotal:,1\n", A, ":3: this looks like a row of totals"),
        (b"1,2\na,b\n3,4\n", A, ":1: this row lies above the header"),
        (b"a,b\n1,2\na,b\n3,4\n", A, ":3: a is 'a'"),
        (b"a,b\n", A, "no rows below the header"),
        (b"A,b,A\n1,2,3\n", A, ":1: more than one column is called 'a'"),
        (b"b;cost\n1;2\n", {"column": "cots"}, "has no column 'cots'; the nearest is 'cost'"),
        (b"a;cost\n1;2\n", {"columns": ["a", "cots"]}, "data.d.columns[1]: "),
        (CLEAN.encode("cp1250"), NAMED, "is not UTF-8: save it as CSV UTF-8"),
        (b"a,b\n1,2\n2.5,3\n", A | {"type": "int"}, "data.csv:3: expected a whole number"),
        (b"1,2\n3\n4,5\n", {}, ":2: the row has 1 cells, but line 1 has 2"),
        (b"a,b\n1,2\n3,\n", {}, ":3: the row has only 1 of the header's 2 cells"),
        (b"NA,NA\n1,2\n", {}, ":1: column 1 is 'NA'"),
        (b"x,2\n3,4\n", {}, ":1: column 1 is 'x'"),
        (b"5%,2\n6%,4\n", {}, ":1: column 1 is '5%'"),
        (b"a,b\n1,2\n", {"header": False}, ":1: column 1 is 'a'"),
        (
            b",0,1\n0,5,6\n",
            {},
            ':1: the first cell is empty: if this row is a header, say "header"',
        ),
        (b"id,a\n7,1\n8,5\n9,2\n", {}, "the first column, 'id', could be data or name the rows"),
        (b"town,fixed cost\nSoest,2\n", {"column": "cost"}, "the nearest is 'fixed cost'"),
        (b"a,note\n1,fine\n", {}, "the column 'note' holds no numbers"),
        (b"100 200 300\n", {}, ":1: '100 200 300' could be several numbers"),
        (b"a,b\nc,d\n", {}, "there are no numbers"),
    ],
)
def test_what_is_wrong_or_ambiguous_names_the_line_and_cause(tmp_path, content, keys, message):
    assert message in refuse(tmp_path, content, data={"d": {"file": "data.csv"} | keys})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,b\nx,1\n\ny,2\nx,3\n", ":5: 'x' is also on line 2"),
        (b"a,b\nx,1\n,2\n", ":3: a is missing"),
        (b"a,b\nPlze\xf2,1\n", ":2: the name is not UTF-8"),
    ],
)
def test_each_label_names_one_row(tmp_path, content, message):
    order = {"type": "permutation", "items": {"file": "data.csv"} | A}
    assert message in refuse(tmp_path, content, variables={"x": order})


def refuse(folder, content, **keys):
    (folder / "data.csv").write_bytes(content)
    (folder / "unused.cl").write_text("\n")
    problem = {"objective": "unused.cl", "variables": {"x": {"type": "bool"}}} | keys
    (folder / "problem.json").write_text(json.dumps(problem))
    return refusal("run", folder / "problem.json")
