"""The report, as a browser shows it."""

import gc
import itertools
import re
import shutil
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from browser import Browser
from searches import bowl, fenced, host_search, score

import cladist as cd
from cladist._native import check, create, ffi, lib, sized

MARKUP = [
    "</title></text></td><script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\"> &amp; <!--",
    "\" onload='x' ]]> Ærø 東京 🙂",
]
REFRESH = "meta[http-equiv=refresh]"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed")
    running = Browser(program, tmp_path_factory.mktemp("profile"))
    yield running
    running.close()


@pytest.fixture
def page(tmp_path):
    return tmp_path / "report.html"


def ticks(browser, chart, axis):
    """The labels of an axis as numbers, and the pixels of their grid lines."""
    place = f"e.previousElementSibling.getBoundingClientRect().{axis}"
    found = browser.each(f"{chart} text.{axis}", f"[Number(e.textContent), {place}]")
    return np.array(found, float).T


def expect_at(browser, chart, axis, pixels, values, scale=lambda value: value):
    """A reader who goes by the ticks finds each value where it is drawn, to half a pixel."""
    labels, places = ticks(browser, chart, axis)
    assert len(labels) >= 2
    fit = np.polyfit(scale(labels), places, 1)
    assert np.polyval(fit, scale(labels)) == pytest.approx(places, abs=0.5)
    assert pixels == pytest.approx(np.polyval(fit, scale(np.asarray(values, float))), abs=0.5)


def line(browser, selector):
    """The corners of a path in pixels, as x and y."""
    matrix = "(m => [m.a, m.d, m.e, m.f])(e.getScreenCTM())"
    ((path, (wide, high, left, top)),) = browser.each(selector, f"[e.getAttribute('d'), {matrix}]")
    corners = np.array(re.findall(r"[ML]([-\d.]+) ([-\d.]+)", path), float)
    return (corners * [wide, high] + [left, top]).T


def expect_line(browser, chart, kind, generations, values, scale=lambda value: value):
    x, y = line(browser, f"{chart} path.{kind}")
    finite = np.isfinite(values)
    expect_at(browser, chart, "x", x, generations[finite])
    expect_at(browser, chart, "y", y, values[finite], scale)


def dots(browser, selector):
    centre = "(r => [r.x + r.width / 2, r.y + r.height / 2])(e.getBoundingClientRect())"
    return np.array(browser.each(f"{selector} circle", centre)).T


def sphere(goals):
    def front(x):
        return (x[:, :goals] + 0.01) / np.linalg.norm(x[:, :goals] + 0.01, axis=1)[:, None]

    return front


def test_a_finished_page_gives_the_result(browser, page):
    result = score(host_search(report=page, max_generations=150), bowl)
    browser.open(page)
    assert browser.text("#status") == "Finished: it reached the limit on generations"
    assert browser.text("#value") == f"{result.fun:.10g}"
    assert browser.text("#generations") == "150"
    assert browser.text("#evaluations") == f"{result.nfev:,}"
    assert browser.table("#best") == [["x", ", ".join(f"{x:.10g}" for x in result.x)]]
    ((device, islands, population, rate),) = browser.table("#ranks")
    assert (device, islands, population) == (result.device, "1", str(result.population))
    assert float(rate.replace(",", "")) > 0
    assert browser.each("#constraints, #front, #tour, #failure, script") == []
    requests = browser.heard("Network.requestWillBeSent")
    assert [sent["request"]["url"] for sent in requests] == [page.as_uri()]


@pytest.mark.parametrize(
    ("direction", "function", "scale"),
    [
        ("min", bowl, np.log10),
        ("min", lambda x: 7 + bowl(x), None),
        ("min", lambda x: 1e6 + 1e-4 * bowl(x), lambda value: value - 1e6),
        ("max", lambda x: -bowl(x), lambda value: np.log10(-value)),
    ],
)
def test_the_lines_follow_the_history(browser, page, direction, function, scale):
    search = host_search(report=page, directions=direction, algorithm="cmaes")
    history = score(search, function).history
    browser.open(page)
    is_log = "log scale" in browser.text(".values .y-title")
    assert is_log == (abs(history.worst[0] / history.best[-1]) > 1e3)
    so_far = (np.minimum if direction == "min" else np.maximum).accumulate(history.best)
    lines = {name: history[name] for name in ("best", "mean", "worst")} | {"so-far": so_far}
    for kind, values in lines.items():
        expect_line(browser, ".values", kind, history.generation, values, scale or np.asarray)


def test_nan_and_infinity_leave_gaps(browser, page):
    search, turns = host_search(report=page, algorithm="cmaes"), itertools.count()

    def patchy(x):
        values, turn = 7 + bowl(x), next(turns)
        values[0] = np.inf if turn % 7 == 3 else values[0]
        return values * (np.nan if 20 <= turn < 23 else 1)

    history = score(search, patchy).history
    assert np.isnan(history.best).any()
    assert np.isinf(history.worst).any()
    browser.open(page)
    for kind in "best", "worst":
        expect_line(browser, ".values", kind, history.generation, history[kind])
    assert browser.each("path.best", "e.getAttribute('d').split('M').length - 1") == [2]
    assert "Infinite values are not drawn" in browser.text("#convergence")


def test_one_record_shows_as_dots(browser, page):
    history = score(host_search(report=page, max_generations=0), lambda x: 7 + bowl(x)).history
    browser.open(page)
    expect_line(browser, ".values", "mean", history.generation, history["mean"])
    assert browser.each("path.mean", "getComputedStyle(e).strokeWidth") == ["8px"]


def test_a_search_with_no_value_still_has_a_page(browser, page):
    score(host_search(report=page, max_generations=2), lambda x: bowl(x) * np.nan)
    assert browser.open(page).text("#value") == "none"
    assert "No generation has had a finite value" in browser.text("#convergence")
    assert browser.each("#best") == []


def test_the_longest_history_keeps_its_extremes(browser, page):
    options = {"algorithm": "de", "population": 4, "max_generations": 65_535, "seed": 1}
    history = cd.minimize(*fenced(least=0), report=page, **options).history
    assert len(history) == 65_536
    assert page.stat().st_size < 100_000
    assert "of every 219 records" in browser.open(page).text("#convergence")
    x, y = line(browser, ".values path.worst")
    expect_at(browser, ".values", "x", x[[0, -1]], [0, 65_535])
    expect_at(browser, ".values", "y", [y.min(), y.max()], np.sort(history.worst)[[-1, 0]])


def test_constraints_and_labels_are_named(browser, page):
    result = cd.minimize(*fenced(least=5), report=page, seed=1, max_generations=30)
    browser.open(page)
    assert browser.text("h1") == "cost"
    assert browser.text("#value").endswith(" infeasible")
    assert browser.table("#best") == [["size", f"{result.x['size']:.10g}"], ["grade", "mild"]]
    missed = f"missed by {5 - result.x['size']:.6g}"
    assert browser.table("#constraints") == [["<b>large</b>", missed], ["size <= 2", "met"]]
    history = result.history
    expect_line(browser, ".values", "infeasible", history.generation, history.best)
    expect_line(browser, ".violation", "infeasible", history.generation, history.violation)


def test_a_fault_is_told(browser, page):
    with pytest.raises(cd.EvaluationError) as caught:
        cd.minimize(*fenced(least=-1), report=page, seed=1)
    assert browser.open(page).text("#status") == "Failed"
    assert str(caught.value) in browser.text("#failure")
    assert browser.each(REFRESH) == []


@pytest.mark.parametrize("goals", [2, 3])
def test_each_pair_of_goals_is_plotted(browser, page, goals):
    directions = ["min", "max", "min"][:goals]
    search = host_search(report=page, directions=directions, max_generations=5)
    result = score(search, lambda x: sphere(goals)(x) * [1, -10, 100][:goals])
    assert browser.open(page).text("#front > p") == f"{len(result.fun)} members"
    pairs = list(itertools.combinations(range(goals), 2))
    assert len(browser.each(".pair")) == len(pairs)
    for number, pair in enumerate(pairs, 1):
        chart = f".pair:nth-of-type({number})"
        for axis, goal, pixels in zip("xy", pair, dots(browser, chart), strict=True):
            assert browser.text(f"{chart} .{axis}-title") == f"goal {goal + 1} ({directions[goal]})"
            expect_at(browser, chart, axis, pixels, result.fun[:, goal])


def test_a_large_front_of_many_goals_is_sampled(browser, page):
    search = host_search(report=page, goals=4, population=512, max_generations=1)
    fun = score(search, sphere(4)).fun
    assert f"300 of {len(fun)} members" in browser.open(page).text("#front")
    low, high = fun.min(axis=0), fun.max(axis=0)
    assert browser.each(".parallel .start") == [f"{value:.6g}" for value in low]
    assert browser.each(".parallel .end") == [f"{value:.6g}" for value in high]
    paths = browser.each(".member", "e.getAttribute('d')")
    drawn = np.array([re.findall(r"[ML]([\d.]+)", path) for path in paths], float) / 1000
    gaps = np.abs(drawn[:, None] - (fun - low) / (high - low)).max(axis=2)
    assert gaps.min(axis=1).max() < 1e-4
    members = gaps.argmin(axis=1)
    assert (len(set(members)), members[0], members[-1]) == (300, 0, len(fun) - 1)


def test_the_tour_is_drawn_to_scale(browser, page):
    cities = np.random.default_rng(1).random((30, 2)) * [2, 1]
    result = cd.tsp(cities, seed=1, max_generations=2, report=page)
    assert browser.open(page).text("#value") == f"{result.fun:.10g}"
    assert browser.each("#order bdi") == [str(city) for city in result.x]
    (corners,) = browser.each("#tour polygon", "[...e.points].map(p => [p.x, -p.y])")
    drawn, visited = corners - np.min(corners, axis=0), cities[result.x] - cities.min(axis=0)
    assert drawn == pytest.approx(visited * drawn.max() / visited.max(), abs=0.02)


def test_a_huge_tour_stays_small(browser, page):
    cities = np.random.default_rng(1).random((21_000, 2))
    cd.tsp(cities, algorithm="eax", population=2, seed=1, max_generations=0, report=page)
    assert page.stat().st_size < 400_000
    assert browser.open(page).each("#tour polygon", "e.points.length") == [10_500]
    assert "10,500 of 21,000 cities" in browser.text("#tour")
    assert "200 of 21,000 stops" in browser.text("#tour")


def test_a_huge_candidate_stays_small(browser, page):
    space = {"long": cd.Real(0, 1, 5000)} | {f"v{i}": cd.Real(0, 1) for i in range(300)}
    search = cd.Search(None, space, algorithm="de", seed=1, max_generations=0, report=page)
    score(search, lambda batch: batch["v0"])
    rows = browser.open(page).table("#best")
    assert (len(rows), rows[-1][0]) == (200, "v198")
    assert rows[0][1].endswith(", … (5,000 in all)")
    assert "the first 200 of 301 variables" in browser.text("#best")


def test_names_stay_text(browser, page):
    def texts(names):
        return [ffi.new("char[]", name) for name in names]

    given = [name.encode() for name in MARKUP] + [b"caf\xe9<b>\x1b\xed\xa0\x80\xf0\x9f"]
    shown = [*MARKUP, "caf\ufffd<b>" + "\ufffd" * 6]
    search = host_search(goals=4, population=512, max_generations=0)
    score(search, sphere(4))
    report = create("report", bytes(page))
    for name, text in zip(given, shown, strict=True):
        check(lib.cld_report_set_title(report, name))
        check(lib.cld_report_set_goals(report, 4, texts([name] * 4)))
        check(lib.cld_report_set_best(report, 1, texts([name]), texts([name])))
        check(lib.cld_report_set_violations(report, 1, texts([name]), [0]))
        check(lib.cld_report_finish(report, search._handle, name))
        browser.open(page)
        assert browser.evaluate("document.title") == f"Failed: {text}"
        assert browser.each("h1, pre, #best th, #best td, #constraints th") == [text] * 5
        assert browser.each(".parallel .name, .y-title")[0] == f"{text} (min)"
        label = browser.each(".values svg[role]", "e.ariaLabel")
        assert label == [f"{text} (min) against generation"]
        assert browser.each("script, img, [onload], [onerror]") == []
        page.read_bytes().decode("utf-8")


def test_a_running_page_refreshes_until_the_end(browser, page):
    search = host_search(report=page, max_generations=3)
    search.ask()
    assert browser.open(page).text("#status b") == "Starting"
    search.tell(bowl(search.ask()))
    browser.wait_for("Page.loadEventFired", len(browser.heard("Page.loadEventFired")) + 1)
    assert browser.text("#status") == "Running"
    score(search, bowl)
    browser.wait_for("Page.loadEventFired", len(browser.heard("Page.loadEventFired")) + 1)
    assert browser.text("#status b") == "Finished"

    # A minute passes on the browser's virtual clock.
    browser.events.clear()
    browser.call("Emulation.setVirtualTimePolicy", policy="advance", budget=60_000)
    browser.wait_for("Emulation.virtualTimeBudgetExpired")
    browser.call("Emulation.setVirtualTimePolicy", policy="advance")
    assert browser.heard("Network.requestWillBeSent") == []
    assert browser.each(REFRESH) == []


def test_a_dropped_search_ends_its_page(browser, page):
    search = host_search(report=page)
    for _ in range(4):
        search.tell(bowl(search.ask()))
    search.ask()
    result = search.result()
    del search
    gc.collect()
    assert browser.open(page).text("#status") == "Stopped: its program took it no further"
    assert browser.table("#best") == [["x", ", ".join(f"{x:.10g}" for x in result.x)]]
    assert browser.each(REFRESH) == []


def test_it_fits_a_phone_in_light_and_dark(browser, page):
    score(host_search(report=page, directions=["min", "max", "min"], max_generations=5), sphere(3))
    for scheme in "light", "dark":
        browser.open(page, 340, scheme)
        assert browser.evaluate("document.documentElement.scrollWidth") <= 340
        boxes = browser.each(
            "svg text", "(r => [r.left, r.right, r.height])(e.getClientRects()[0])"
        )
        left, right, height = np.array(boxes).T
        assert (left.min() >= 0, right.max() <= 340, height.min() >= 12) == (True,) * 3
        (colours,) = browser.each("body", "(s => s.color + s.backgroundColor)(getComputedStyle(e))")
        ink, paper = np.array(re.findall(r"\d+", colours), float).reshape(2, 3).mean(axis=1)
        assert (paper - ink) * (1 if scheme == "light" else -1) > 150


def join(search, rank, boxes):
    """Make a search a rank of a job whose messages go through queues. Keep what this returns."""
    held = []

    def send(user, to, message, length):
        boxes[to].append((rank, bytes(ffi.buffer(message, length))))
        return True

    def receive(user, sender, message, length):
        sender[0], letter = boxes[rank].popleft() if boxes[rank] else (-1, b"")
        held[:] = [ffi.new("char[]", letter)]
        message[0], length[0] = held[0], len(letter)
        return True

    network = sized("cld_network")
    calls = {"send": send, "receive": receive, "is_idle": lambda user: True}
    calls = {name: ffi.callback(ffi.typeof(getattr(network, name)), f) for name, f in calls.items()}
    for name, value in (calls | {"rank": rank, "ranks": len(boxes)}).items():
        setattr(network, name, value)
    check(lib.cld_search_join(search._handle, network))
    return calls


def test_rank_0_shows_every_rank_of_a_job(browser, page):
    logs = [page.with_name(f"{rank}.csv") for rank in range(3)]
    options = {"seed": 1, "max_generations": 40, "population": 32}
    searches = [cd.Search(*fenced(least=0), report=page, log=logs[0], **options)]
    searches += [cd.Search(*fenced(least=0), log=log, **options) for log in logs[1:]]
    boxes = [deque() for _ in searches]

    def run(rank):
        networks.append(join(searches[rank], rank, boxes))
        return searches[rank].run()

    networks = []
    with ThreadPoolExecutor(3) as pool:
        result, *_ = pool.map(run, range(3))
    rows = browser.open(page).table("#ranks")
    assert [row[:4] for row in rows] == [[str(rank), result.device, "1", "32"] for rank in range(3)]
    assert all(float(row[4].replace(",", "")) > 0 and row[5] == "40" for row in rows)
    assert browser.text("#evaluations") == f"{result.nfev:,}"
    assert browser.text("#convergence h2") == "Convergence on rank 0"
    assert [log.exists() for log in logs] == [True, False, False]
    searches.clear()
