"""The expressions of generated programs, as forms by kind.

A field such as `{real}` stands for any expression of that kind, and `{real:u i}` for one that may
also read `u` and `i`. Vectors have five elements, columns three, and matrices are 3 by 5.

`rough` is the only kind that rounds, so nothing else is built from it. A `view` can be written
through, and a `fresh` vector shares memory with nothing. A `place` is a valid index that is the
same for all candidates, and an `index` is any valid one.
"""


def forms(text):
    """Split at line ends and semicolons. Within a form, escapes break and indent its lines."""
    parts = [part.strip() for line in text.strip().splitlines() for part in line.split(";")]
    return [part.replace(r"\n", "\n").replace(r"\t", "    ") for part in parts]


LEAVES = {
    "real": forms("""
        {real_name} ; {real_name} ; {real_name} ; {real_item} ; {real_item} ; {real_item}
        {vector_name}[{place}] ; {vector_name}[{place}] ; {list_name}[{place}] ; {eighths}
        grid[{row}, {place}] ; grid[{row}][{place}] ; SCALE ; TABLE[{place}] ; offsets[{place}]
    """),
    "int": forms("""
        {int_name} ; {int_name} ; {int_item} ; {int_item} ; {small} ; {place}
        k[{place}] ; p[{place}]
    """),
    "bool": forms("flag ; bits[{place}] ; ({real} < {real}) ; ({int} >= {int})"),
    "place": forms("0 ; 1 ; 2 ; 4 ; (-1) ; (-4) ; {counter} ; {counter} ; ({counter} - 3)"),
    "index": forms("{place}"),
    "row": forms("0 ; 1 ; 2 ; -1 ; {counter} % 3"),
    "small": forms("0 ; 1 ; 2 ; 3 ; 7 ; (-1) ; (-2) ; (-5)"),
    "eighths": forms("0.0 ; 0.125 ; 0.5 ; 1.0 ; 2.5 ; (-0.75) ; (-1.5) ; (-3.0)"),
    "divisor": forms("2 ; 3 ; 7 ; (-1) ; (-2) ; (-3)"),
    "real_divisor": forms("0.75 ; 2 ; 2.5 ; (-0.5) ; (-3) ; SCALE"),
    "sign": forms("+ ; -"),
    "order": forms("< ; <= ; > ; >= ; == ; !="),
    "extreme": forms("min ; max"),
    "view": forms("{shared_name} ; {shared_name} ; {shared_name}[::-1] ; {shared_name}[:]"),
    "target": forms("{vector_name} ; {vector_name} ; {view}"),
    "vector": forms("{vector_name} ; {vector_name} ; {view} ; offsets ; grid[{row}] ; BASIS[1]"),
    "fresh": forms("({vector} {sign} {vector}) ; (2 * {vector}) ; {vector}.copy() ; np.zeros(5)"),
    "ints": forms("k ; p ; k[::-1] ; np.arange(5)"),
    "indices": forms("ORDER ; [4, 0, 0, -2, 1]"),
    "mask": forms("bits ; ({vector} {order} {real}) ; ({ints} {order} {int})"),
    "matrix": forms("grid ; BASIS ; grid[::-1] ; grid[:, ::-1]"),
    "column": forms("grid[:, {place}] ; {vector}[::2] ; {vector}[1:-1] ; {vector}[-2:0:-1]"),
    "part": forms("{vector} ; {column} ; {vector}[{small}:] ; {vector}[:{small}]"),
    "reals": forms("{vector} ; {list_name} ; TABLE ; ({real}, {real})"),
    "rough": forms("{real} / 3"),
}

# These let all candidates take the same loops and touch the same addresses.
UNIFORM = {
    "real": forms("""
        ({real} {sign} {real}) ; ({real} {sign} {int}) ; ({real} * {real}) ; ({int} * {real})
        (-{real}) ; abs({real}) ; ({real} / 2) ; ({int} / -4) ; ({real} ** 2) ; pow({real}, 2)
        float({int}) ; float({bool}) ; ({real} * {bool}) ; math.fabs({real}) ; np.floor({real})
        {extreme}({real}, {real}) ; {extreme}({real}, {int}, {real}) ; {extreme}({reals})
        ({real} if {bool} else {real}) ; ({int} if {bool} else {real}) ; ({real} or {real})
        ({real} and {real}) ; sum({reals}) ; sum({part}, {real}) ; {vector}[{index}]
        sum({real:u} for u in {reals}) ; sum([{real:i} for i in range(5) if {bool:i}])
        sum({real:u v} for u, v in zip({reals}, {part})) ; {extreme}({real:u} for u in {reals})
        sum({real:i j} for i in range(3) for j in range(i))
        {extreme}([{real:i u} for i, u in enumerate({vector})])
        {part}.sum() ; np.sum({matrix}) ; {vector}.{extreme}() ; np.{extreme}({matrix})
        {column}.prod() ; {vector}[1:].mean() ; ({vector} @ {vector}) ; np.dot({vector}, {ints})
        np.linalg.norm({vector}, 1) ; {matrix}[{row}, {index}] ; np.clip({real}, -1, 2.5)
        (lambda u, v={real}: {real:u v})({real}) ; local({real}) ; local({real}, v={real})
        blend({real}, {int}) ; blend({real}, v={real}, e={int}, x={fresh})
        split({vector}, {real})[0] ; exchange({target}, {index}, {real})
    """),
    "int": forms("""
        ({int} {sign} {int}) ; ({int} * {int}) ; (-{int}) ; abs({int}) ; ({int} + {bool})
        int({bool}) ; {extreme}({int}, {int}) ; ({int} if {bool} else {int}) ; ({int} or {int})
        ({int} ** 2) ; len({part}) ; {ints}[{index}] ; {ints}.{extreme}() ; {mask}.sum()
        ({place} // {divisor}) ; ({place} % {divisor})
    """),
    "bool": forms("""
        ({real} {order} {real}) ; ({int} {order} {int}) ; ({int} {order} {real}) ; (not {bool})
        ({real} {order} {real} {order} {real}) ; ({small} <= {int} < {int}) ; (not {int})
        ({bool} and {bool}) ; ({bool} or {bool}) ; ({bool} and {bool} or {bool}) ; bool({real})
        ({bool} if {bool} else {bool}) ; ({int} in (1, -2, {int})) ; ({bool} & {bool})
        {mask}[{index}] ; ({place} {order} {place})
    """),
    "vector": forms("{fresh}"),
    "fresh": forms("""
        ({vector} {sign} {vector}) ; ({vector} * {vector}) ; ({real} {sign} {vector})
        ({vector} * {real}) ; ({vector} {sign} {ints}) ; ({vector} * {mask}) ; ({ints} / 2)
        (-{vector}) ; abs({vector}) ; ({vector} ** 2) ; np.floor({vector}) ; np.rint({vector})
        np.sign({vector}) ; np.maximum({vector}, {real}) ; np.minimum({vector}, {vector})
        np.where({mask}, {vector}, {real}) ; np.where({mask}, {ints}, {vector})
        np.clip({vector}, -1, {real}) ; np.cumsum({vector}) ; np.roll({vector}, {place})
        np.diff({vector}, prepend={real}) ; {vector}[{indices}] ; {ints}.astype(float)
        {matrix}.sum(axis=0) ; np.{extreme}({matrix}, axis=-2) ; ({column} @ {matrix})
        np.concatenate(({vector}[3:], {column})) ; np.full(5, {real}, float)
        np.array([{real:i} for i in range(5)], dtype=float) ; np.array({list_name}, float)
        ({fresh} if {bool} else {fresh})
    """),
    "ints": forms("""
        ({ints} {sign} {ints}) ; ({ints} * {int}) ; abs({ints}) ; np.where({mask}, {ints}, {int})
        np.minimum({ints}, {int}) ; {ints}[{indices}] ; ({mask} * 2) ; np.roll({ints}, {place})
    """),
    "mask": forms("""
        ({vector} {order} {vector}) ; ({ints} {order} {vector}) ; (~{mask}) ; ({mask} & {mask})
        ({mask} | {mask})
    """),
    "matrix": forms("""
        ({matrix} {sign} {vector}) ; ({matrix} * {real}) ; ({column}[:, None] {sign} {vector})
        np.outer({column}, {vector}) ; np.cumsum({matrix}, axis=0) ; {matrix}[:, {indices}]
        np.roll({matrix}, {place}, axis=1) ; np.where({mask}, {matrix}, {real})
        {matrix}.T.reshape(3, 5) ; np.stack([{vector}, {vector}, {vector}])
    """),
    "column": forms("""
        ({matrix} @ {vector}) ; {matrix}.sum(axis=1) ; {matrix}.{extreme}(1) ; np.diff({vector}, 2)
        ({column} {sign} {column}) ; {matrix}.T[{index}]
    """),
    "part": forms("({part} * {real}) ; np.diff({vector}) ; {part}[::-1] ; {matrix}.ravel()[2::4]"),
    "reals": forms("[{real:u} for u in {reals}] ; {list_name}[1:] ; [{real}, {int}, {real}]"),
    "rough": forms("""
        math.sin({real}) ; math.cos({real}) ; math.exp(-abs({real})) ; math.tanh({real})
        math.sqrt(abs({real})) ; math.log(1 + abs({real})) ; math.hypot({real}, {int})
        {real} / (0.3 + abs({real})) ; {int} / {divisor} ; (0.5 + abs({real})) ** -1.5
        (-1.5) ** {place} ; {vector}.mean() ; np.std({vector}) ; np.linalg.norm({part})
        np.sin({vector}).sum() ; np.exp(-abs({matrix})).mean() ; {matrix}.std(axis=0)[{index}]
        np.linalg.norm({matrix}, axis=1)[{row}] ; np.mean({matrix}, axis=0)[{index}]
        np.sqrt({real} + 3) ; 1 / np.float64({real} + 0.125)
    """),
}

DIVERGENT = {
    "real": forms("""
        ({real} // {real_divisor}) ; ({real} % {real_divisor}) ; ({int} % {real_divisor})
        divmod({real}, {real_divisor})[{bool} * 1] ; math.fmod({real}, {real_divisor})
        sorted({reals})[{small} % 2] ; sorted({real:u} for u in {reals})[-1] ; TABLE[{index}]
        {list_name}[{index}] ; {extreme}({part}, default={real}) ; {extreme}({reals}, key=abs)
        {extreme}(({real:u} for u in {part} if {bool:u}), default={real}) ; sum(items) ; items[-1]
        sum({real:e} for e in range({int} % 4)) ; ({part} * 2).sum() ; {vector}[{risky_index}]
    """),
    "int": forms("""
        ({int} // {divisor}) ; ({int} % {divisor}) ; divmod({int}, {divisor})[0] ; {risky_int}
        ({int} & {int}) ; ({int} | {int}) ; ({int} ^ {int}) ; (~{int}) ; ({int} << {index} % 3)
        ({int} >> {index} % 5) ; ({small} ** ({int} % 4)) ; pow(int({int}), 5, 13) ; int({real})
        round({real}) ; round({int} / 2) ; round(int({int}) * 5, -1) ; math.floor({real})
        math.ceil({real}) ; math.gcd({int}, {int}) ; len(items) ; sum({ints}) ; ({ints} @ {ints})
        sum({int:e} for e in {ints} if {bool:e}) ; sum(1 for u in {part} if {bool:u})
        ({long} % 1009) ; ({long} >> 55) ; ({long} // -(10**17)) ; ({long} & 255) ; {index}
        split({vector}, v={real})[1] ; sorted({ints}, reverse=True)[{index}]
        SHIFT ; STEPS[{index}] ; ORDER[{index}]
    """),
    "long": forms("""
        (int({int}) * 3**33 + int({int})) ; ((int({int}) << 56) - 1) ; (int({int}) ** 13)
        (int({int}) * 2**31 * int({int})) ; (2**62 - int({int}) * 2**58) ; (-(2**31) + int({int}))
        wide
    """),
    "risky_int": forms("""
        (int({int}) // int({int} + 3)) ; (int({int}) % int({int} - 2)) ; STEPS[{risky_index}]
    """),
    "risky_index": forms("{int} ; {int} // 2 ; {index} + 1"),
    "index": forms("""
        p[{index}] ; ({int} % 5) ; ({int} % -5) ; {vector}.argmin() ; np.argmax({vector})
        {ints}.argmax() ; {extreme}(range(5), key=lambda i: {real:i})
    """),
    "bool": forms("""
        any({bool:u} for u in {part}) ; all({bool:i} for i in range(5)) ; ({int} in {ints})
        ({bool} != {bool}) ; ({bool} ^ {bool}) ; (({int}, {real}) < ({int}, {real}))
        ({long} {order} {long}) ; (0 <= {int_name} < 5 and {vector}[{risky_index}] > 0)
        {mask}.any() ; np.all({mask}) ; (mode == 'up') ; (mode in ('down', 'flat'))
    """),
    "mask": forms("({matrix} > {real}).any(axis=0) ; ({mask} != {mask})"),
    "divisor": forms("(abs({int}) + 1) ; ({int} or -3) ; SHIFT"),
    "real_divisor": forms("({real} or 1.5) ; (-0.25 - abs({real}))"),
    "fresh": forms("""
        np.sort({vector}) ; np.roll({vector}, {int}) ; ({vector} // {real_divisor})
        ({vector} % {real_divisor}) ; np.sort({matrix}, axis=0)[{row}] ; {vector}[{indices}]
    """),
    "ints": forms("""
        ({ints} // {divisor}) ; ({ints} % {divisor}) ; ({ints} & {ints}) ; np.cumsum({ints})
        {vector}.astype(int) ; np.sort({ints}) ; {matrix}.argmin(axis=0) ; np.cumsum({mask})
    """),
    "indices": forms("""
        p ; p[{indices}] ; ({ints} % 5) ; np.argsort({vector}, kind='stable') ; (k + k[0] // 2)
    """),
    "part": forms("""
        {vector}[{int}:] ; {vector}[:{int}] ; {vector}[{int}:{int}] ; {vector}[{int}::-2]
        {vector}[{mask}] ; np.sort({part}) ; np.cumsum({part}) ; np.array(items, float)
        ragged ; ragged ; {part}[{int}:] ; grid[grid > {real}] ; np.concatenate(({part}, {part}))
    """),
    "reals": forms("items ; sorted({reals}) ; sorted({reals}, key=lambda u: {real:u})"),
    "rough": forms("round(float({real}), 1) ; 2.0 ** ({int} % -7) ; 2 ** (int({int}) % 5 - 3)"),
}
