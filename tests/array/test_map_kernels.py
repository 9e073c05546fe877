"""Faulting elements of `map` under Oclgrind, which reports any access out of bounds."""

import numpy as np

import cladist.array as xp

HOST = np.array([0.5, 1.5, 2.5])


def test_a_wild_index_touches_no_memory():
    table = xp.asarray([10.0, 20.0])

    def reach(i, j, k):
        own = np.zeros(4)
        own[i] = HOST[j]
        return own.sum() + table[k], own[0]

    wild = [4, -5, 2**31, 2**63 - 1, -(2**63)]
    cases = [(0, 2, -1), *(np.roll([n, 0, 0], axis) for n in wild for axis in range(3))]
    totals, firsts = xp.map(reach, *np.array(cases).T, check=False)
    xp.evaluate(totals, firsts)
    np.testing.assert_array_equal(totals, [22.5, *[np.nan] * 15])
    np.testing.assert_array_equal(firsts, [2.5, *[np.nan] * 15])


def test_items_that_take_several_turns_reach_every_element():
    length = 20_011 * xp.zeros(0).device.compute_units
    rows, columns = np.arange(3, dtype=np.int32)[:, None], np.arange(length, dtype=np.int32)
    source = "int place(int row, int column) { return 3 * column + row; }"
    found = xp.map(source, xp.asarray(rows), xp.asarray(columns))
    np.testing.assert_array_equal(np.asarray(found), 3 * columns + rows)
