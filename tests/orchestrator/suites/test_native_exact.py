"""Recomputes the tasks of fortran-native that need no numerical method: integers, exact sums, parsing, FORTRAN 77."""

import re
import statistics
import subprocess
import textwrap
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from gauntlet_workers.contract import Scoring
from gauntlet_workers.grading.compare import matches
from tests.orchestrator.suites.test_native import TASKS, check, committed


def table(given, rows, columns):
    return np.array(given.ints(rows * columns), dtype=np.int64).reshape(rows, columns)


def csr_products(given):
    m, n, count = given.ints(3)
    pointers, columns, values, x = (np.array(given.ints(size)) for size in (m + 1, count, count, n))
    a = sparse.csr_array((values, columns - 1, pointers - 1), shape=(m, n))
    return [a @ x, a.T @ (a @ x)]


def assemble_csc(given):
    m, n, count = given.ints(3)
    i, j, values = table(given, count, 3).T
    a = sparse.coo_array((values, (i - 1, j - 1)), shape=(m, n)).tocsc()
    a.eliminate_zeros()
    return [a.nnz, a.indptr + 1, a.indices + 1, a.data]


def cuthill_mckee(given):
    n, count = given.ints(2)
    i, j = table(given, count, 2).T - 1
    edge = np.zeros((n, n), dtype=bool)
    edge[i, j] = edge[j, i] = i != j
    distance = np.nan_to_num(shortest_path(edge, unweighted=True), posinf=-1)
    depth, ranked, order = distance.max(1), np.argsort(edge.sum(0), kind="stable"), []
    for root in ranked:
        if root in order:
            continue
        while depth[far := ranked[distance[root, ranked].argmax()]] > depth[root]:
            root = far
        component = [root]
        for node in component:
            component += [other for other in ranked[edge[node, ranked]] if other not in component]
        order += component
    rows, columns = edge[np.ix_(order, order)].nonzero()
    return [np.array(order[::-1]) + 1, max(rows - columns, default=0)]


def compensated_sum(given):
    terms = [Fraction(given.word()) for _ in range(*given.ints(1))]
    assert all(float(term) == term and abs(term) < 1e19 for term in terms)
    return [float(sum(terms))]


def stable_variance(given):
    values = [Fraction(line) for line in given.lines]
    return [len(values), float(statistics.mean(values)), float(statistics.variance(values))]


def column_major_index(given):
    rank, count = given.ints(2)
    low, high = table(given, rank, 2).T
    shape, answers = tuple(high - low + 1), []
    for _ in range(count):
        if given.word() == "S":
            answers.append(low + np.unravel_index(given.ints(1)[0] - 1, shape, order="F"))
        elif all(low <= (at := given.ints(rank))) and all(at <= high):
            answers.append(1 + np.ravel_multi_index(at - low, shape, order="F"))
        else:
            answers.append(0)
    return answers


def masked_reductions(given):
    m, n = given.ints(2)
    a = np.ma.masked_equal(table(given, m, n), -999)
    largest = np.add(np.unravel_index(a.T.argmax(), (m, n), order="F"), 1) if a.count() else [0, 0]
    negative = [value for value in a.T.compressed() if value < 0]
    return [a.sum(0).filled(0), (a.argmin(1) + 1) * (a.count(1) > 0), largest, len(negative), negative]


def permute_section(given):
    (rank,) = given.ints(1)
    shape = given.ints(rank)
    a = np.reshape(given.ints(np.prod(shape)), shape, order="F")
    kept = [np.arange(first, last + np.sign(step), step) - 1 for first, last, step in table(given, rank, 3)]
    b = a[np.ix_(*kept)].transpose(np.subtract(given.ints(rank), 1))
    return [b.shape, b.ravel(order="F")]


def particle_groups(given):
    groups, rows = defaultdict(list), []
    for _ in range(*given.ints(1)):
        groups[given.word()].append(given.reals(4))
    for name, members in groups.items():
        mass, r = np.array(members)[:, 0], np.array(members)[:, 1:]
        radius = np.sqrt(np.cov(r.T, aweights=mass, ddof=0).trace())
        rows.append([name, len(mass), int(mass.sum()), np.average(r, axis=0, weights=mass), radius])
    return [field for row in sorted(rows, key=lambda row: (-row[2], row[0])) for field in row]


def namelist_runs(given):
    answers = []
    for group in re.sub("!.*", "", "\n".join(given.lines)).lower().split("&run")[1:]:
        run = {"title": "'untitled'", "steps": "100", "dt": "0.1", "restart": "f", "grid%nx": "10", "grid%length": "1"}
        weights = [1.0] * 4
        _, *parts = re.split(r"([a-z%]+)(?:\((\d)[:\d]*\))? *= *", group.strip().removesuffix("/"))
        for name, first, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            run[name] = text.strip(", \n")
            if name == "weights":
                spelled = re.sub(r"(\d)\*([^, ]+)", lambda found: ",".join([found[2]] * int(found[1])), run[name])
                for at, word in enumerate(re.split(", ?| ", spelled), int(first or 1) - 1):
                    weights[at] = float(word) if word else weights[at]
        answers += [len(run["title"][1:-1].rstrip()), int(run["steps"]) * float(run["dt"].replace("d", "e"))]
        answers += [float(run["grid%length"]) / int(run["grid%nx"]), run["restart"].strip(".")[0] == "t", weights]
    return answers


def fixed_width_cards(given):
    def field(text, decimals=0):
        digits, exponent = re.fullmatch(r"(-?[\d.]+)[ED]?([+-]?\d+)?", text.replace(" ", "") or "0").groups("0")
        return float(f"{digits}e{int(exponent) - decimals * ('.' not in digits)}")

    rows = [
        [
            field(card[:4]),
            field(card[10:16], 2),
            field(card[16:26], 3),
            sum(field(card[k : k + 3]) for k in (26, 29, 32)),
        ]
        for card in given.lines
        if not card.startswith("*")
    ]
    return [rows, len(rows)]


def formatted_table(given):
    def fit(text, width):
        return text.rjust(width) if len(text) <= width else "*" * width

    rows = []
    for name, k, x in map(str.split, given.lines[1:]):
        assert x == "0" or 0.001 <= abs(float(x)) <= 1e7
        padded = k.zfill(3 + k.startswith("-"))
        rows.append(f"|{name:8.8}|{fit(padded, 5)}|{fit(f'{float(x):.3f}', 9)}|{float(x):11.3E}|")
    return "\n".join(rows)


def remainder(a, b):
    return int(np.fmod(a, b))


def legacy_branches(given):
    values = given.ints(*given.ints(1))
    total, negatives, mode = 0, 0, 1
    for position, value in enumerate(values, 1):
        if value == 0 and mode == 2:
            return [total, negatives, position]
        negatives += value < 0
        mode = (mode - value) % 5 if value < 0 else mode - (value == 0 and mode > 2)
        total += -int(value / 2) if mode in (0, 4) else remainder(value, 3) + mode * value * (mode != 2)
    return [total, negatives, len(values) + 1]


def legacy_common(given):
    block, results = np.array(given.ints(12)[::-1]), []
    square, tail, window = block[:9].reshape(3, 3).T, block[9:], block[7:11]  # views, which share its memory
    for call, j in enumerate(np.subtract(given.ints(*given.ints(1)), 1), 1):
        i = call % 3
        square[i, j] = remainder(square[i, j] * tail[i] + window[j], 1009)
        window[3 - j] = remainder(window[3 - j] - square[j, i] + call, 1009)
        results.append(square[i, j] + tail[j])
    return results


def legacy_strides(given):
    m, n = given.ints(2)
    a = given.reals(m, n)
    for i in range(1, m):
        a[i, ::-1] += ((i + 1) // 2 + 1 / (i + 1)) / m * a[i - 1]
    work = 0.75 * a.diagonal()
    work[-1] += 1
    a[::-1, -1][: len(work)] -= work / 2
    return a


SOLVERS = (
    csr_products, assemble_csc, cuthill_mckee, compensated_sum, stable_variance, column_major_index, masked_reductions,
    permute_section, particle_groups, namelist_runs, fixed_width_cards, formatted_table, legacy_branches, legacy_common,
    legacy_strides,
)  # fmt: skip


@pytest.mark.parametrize("solve", SOLVERS)
def test_expected_values(solve):
    check(solve)


DRIVERS = {
    "legacy-branches": """
        DIMENSION IV(200)
        READ *, N, (IV(I), I = 1, N)
        CALL TALLY(N, IV, ISUM, NREV, LAST)
        PRINT *, ISUM, NREV, LAST
        END
    """,
    "legacy-common": """
        DIMENSION IV(12), JS(100)
        READ *, IV, N, (JS(I), I = 1, N)
        CALL SETUP(IV)
        PRINT *, (NEXT(JS(I)), I = 1, N)
        END
    """,
    "legacy-strides": """
        DOUBLE PRECISION A(17,15), W(15)
        READ *, M, N, ((A(I,J), J = 1, N), I = 1, M)
        CALL SWEEP(A, 17, M, N, W)
        PRINT *, ((A(I,J), J = 1, N), I = 1, M)
        END
    """,
}


@pytest.mark.parametrize("task_id", DRIVERS)
def test_the_listing_in_the_statement_gives_the_expected_values(task_id, tmp_path):
    task = TASKS[task_id]
    listing = task["task"].split("\n\n")[1]
    (tmp_path / "old.f").write_text(listing + textwrap.indent(textwrap.dedent(DRIVERS[task_id]), " " * 6))
    subprocess.run(["gfortran", "-std=legacy", "old.f", "-o", "old"], cwd=tmp_path, check=True)
    for case in task["examples"] + committed(task_id):
        printed = subprocess.check_output([tmp_path / "old"], input=case["input"], text=True)
        assert matches(printed, case["output"], Scoring.STRICT, task.get("tolerance"))
