"""Functions of each element. A row of the table holds the name, the purpose and an example."""

from cladist.array._rows import binary_row, unary_row

abs = unary_row(
    "abs",
    "The absolute value: `abs(x)`. The least signed integer stays as it is.",
    "[-2, 0, 3]",
    "[2, 0, 3]",
)
acos = unary_row(
    "acos",
    "The inverse cosine, in radians from 0 to pi. It is NaN outside -1 to 1.",
    "[1.0, 0.0, -1.0]",
    "[0.        , 1.57079633, 3.14159265]",
)
acosh = unary_row(
    "acosh",
    "The inverse hyperbolic cosine. It is NaN below 1.",
    "[1.0, 2.0, 0.0]",
    "[0.       , 1.3169579,       nan]",
)
asin = unary_row(
    "asin",
    "The inverse sine, in radians from -pi/2 to pi/2. It is NaN outside -1 to 1.",
    "[0.0, 1.0, 2.0]",
    "[0.        , 1.57079633,        nan]",
)
asinh = unary_row(
    "asinh",
    "The inverse hyperbolic sine.",
    "[-1.0, 0.0, 1.0]",
    "[-0.88137359,  0.        ,  0.88137359]",
)
atan = unary_row(
    "atan",
    "The inverse tangent, in radians from -pi/2 to pi/2.",
    "[0.0, 1.0, xp.inf]",
    "[0.        , 0.78539816, 1.57079633]",
)
atanh = unary_row(
    "atanh",
    "The inverse hyperbolic tangent. It is infinite at -1 and 1, and NaN beyond them.",
    "[0.0, 0.5, 1.0]",
    "[0.        , 0.54930614,        inf]",
)
bitwise_invert = unary_row(
    "bitwise_invert", "Flip each bit of an integer or a bool: `~x`.", "[0, 1, -6]", "[-1, -2,  5]"
)
ceil = unary_row(
    "ceil", "The least whole number that is no less than x.", "[-1.5, 0.2, 2.0]", "[-1.,  1.,  2.]"
)
cos = unary_row(
    "cos",
    "The cosine of an angle in radians.",
    "[0.0, 1.0, xp.pi]",
    "[ 1.        ,  0.54030231, -1.        ]",
)
cosh = unary_row(
    "cosh", "The hyperbolic cosine.", "[-1.0, 0.0, 1.0]", "[1.54308063, 1.        , 1.54308063]"
)
exp = unary_row(
    "exp", "e to the power x.", "[0.0, 1.0, -xp.inf]", "[1.        , 2.71828183, 0.        ]"
)
expm1 = unary_row(
    "expm1",
    "`exp(x) - 1`, accurate also for small x.",
    "[0.0, 1e-20, -xp.inf]",
    "[ 0.e+00,  1.e-20, -1.e+00]",
)
floor = unary_row(
    "floor",
    "The greatest whole number that is no greater than x.",
    "[-1.5, 0.2, 2.0]",
    "[-2.,  0.,  2.]",
)
isfinite = unary_row(
    "isfinite",
    "Whether x is neither infinite nor NaN.",
    "[1.0, xp.inf, xp.nan]",
    "[ True, False, False]",
)
isinf = unary_row(
    "isinf",
    "Whether x is infinite, of either sign.",
    "[1.0, -xp.inf, xp.nan]",
    "[False,  True, False]",
)
isnan = unary_row("isnan", "Whether x is NaN.", "[1.0, xp.inf, xp.nan]", "[False, False,  True]")
log = unary_row(
    "log",
    "The natural logarithm. It is -inf at 0, and NaN below.",
    "[1.0, 2.0, 0.0]",
    "[0.        , 0.69314718,       -inf]",
)
log10 = unary_row(
    "log10", "The logarithm to base 10.", "[1.0, 2.0, 1000.0]", "[0.     , 0.30103, 3.     ]"
)
log1p = unary_row(
    "log1p",
    "`log(1 + x)`, accurate also for small x.",
    "[0.0, 1e-20, -1.0]",
    "[0.e+00, 1.e-20,   -inf]",
)
log2 = unary_row("log2", "The logarithm to base 2.", "[1.0, 0.5, 8.0]", "[ 0., -1.,  3.]")
logical_not = unary_row(
    "logical_not", "Whether x is false or zero.", "[True, False, True]", "[False,  True, False]"
)
negative = unary_row(
    "negative", "The opposite: `-x`. Unsigned integers wrap.", "[-2, 0, 3]", "[ 2,  0, -3]"
)
positive = unary_row("positive", "A copy: `+x`.", "[-2, 0, 3]", "[-2,  0,  3]")
reciprocal = unary_row(
    "reciprocal",
    "`1 / x`. Integers give the default float.",
    "[2.0, -4.0, 0.0]",
    "[ 0.5 , -0.25,   inf]",
)
round = unary_row(
    "round",
    "The nearest whole number. Halves go to the even one.",
    "[0.5, 1.5, -2.7]",
    "[ 0.,  2., -3.]",
)
sign = unary_row(
    "sign",
    "-1, 0 or 1, as x is negative, zero or positive. NaN stays NaN.",
    "[-2, 0, 3]",
    "[-1,  0,  1]",
)
signbit = unary_row(
    "signbit",
    "Whether the sign bit is set, as it is in -0.0.",
    "[-2.0, -0.0, 0.0]",
    "[ True,  True, False]",
)
sin = unary_row(
    "sin",
    "The sine of an angle in radians.",
    "[0.0, 1.0, xp.pi / 2]",
    "[0.        , 0.84147098, 1.        ]",
)
sinh = unary_row(
    "sinh", "The hyperbolic sine.", "[-1.0, 0.0, 1.0]", "[-1.17520119,  0.        ,  1.17520119]"
)
sqrt = unary_row(
    "sqrt", "The square root. It is NaN below 0.", "[4.0, 2.25, -1.0]", "[2. , 1.5, nan]"
)
square = unary_row("square", "`x * x`.", "[-2, 0, 3]", "[4, 0, 9]")
tan = unary_row(
    "tan",
    "The tangent of an angle in radians.",
    "[-1.0, 0.0, 1.0]",
    "[-1.55740772,  0.        ,  1.55740772]",
)
tanh = unary_row(
    "tanh", "The hyperbolic tangent.", "[0.0, 1.0, xp.inf]", "[0.        , 0.76159416, 1.        ]"
)
trunc = unary_row(
    "trunc", "The whole part, rounded towards 0.", "[-1.5, 0.2, 2.7]", "[-1.,  0.,  2.]"
)

add = binary_row(
    "add", "The sum: `x1 + x2`. For bools it is their `or`.", "[1, 2, 3]", "10", "[11, 12, 13]"
)
atan2 = binary_row(
    "atan2",
    "The angle of the point (x2, x1), in radians from -pi to pi.",
    "[1.0, 0.0, -1.0]",
    "-1.0",
    "[ 2.35619449,  3.14159265, -2.35619449]",
)
bitwise_and = binary_row(
    "bitwise_and", "The bits that are set in both: `x1 & x2`.", "[1, 2, 7]", "6", "[0, 2, 6]"
)
bitwise_left_shift = binary_row(
    "bitwise_left_shift",
    "`x1 << x2`. A shift by the type's width or more gives 0.",
    "[1, 2, 3]",
    "4",
    "[16, 32, 48]",
)
bitwise_or = binary_row(
    "bitwise_or", "The bits that are set in either: `x1 | x2`.", "[1, 2, 7]", "6", "[7, 6, 7]"
)
bitwise_right_shift = binary_row(
    "bitwise_right_shift",
    "`x1 >> x2`, which keeps the sign and rounds down.",
    "[16, 5, -5]",
    "1",
    "[ 8,  2, -3]",
)
bitwise_xor = binary_row(
    "bitwise_xor", "The bits that are set in just one: `x1 ^ x2`.", "[1, 2, 7]", "6", "[7, 4, 1]"
)
copysign = binary_row(
    "copysign",
    "The magnitude of x1 with the sign of x2.",
    "[1.0, -2.0, 3.0]",
    "-0.0",
    "[-1., -2., -3.]",
)
divide = binary_row(
    "divide",
    "The quotient: `x1 / x2`. Integers give the default float.",
    "[1, 2, 3]",
    "2",
    "[0.5, 1. , 1.5]",
)
equal = binary_row(
    "equal", "`x1 == x2`. NaN equals nothing.", "[1, 2, 3]", "2", "[False,  True, False]"
)
floor_divide = binary_row(
    "floor_divide",
    "The quotient rounded down: `x1 // x2`. An integer over 0 gives 0.",
    "[7, -7, 0]",
    "2",
    "[ 3, -4,  0]",
)
greater = binary_row("greater", "`x1 > x2`.", "[1, 2, 3]", "2", "[False, False,  True]")
greater_equal = binary_row(
    "greater_equal", "`x1 >= x2`.", "[1, 2, 3]", "2", "[False,  True,  True]"
)
hypot = binary_row(
    "hypot",
    "`sqrt(x1**2 + x2**2)`, without overflow in the squares.",
    "[5.0, 9.0, 0.0]",
    "12.0",
    "[13., 15., 12.]",
)
less = binary_row("less", "`x1 < x2`.", "[1, 2, 3]", "2", "[ True, False, False]")
less_equal = binary_row("less_equal", "`x1 <= x2`.", "[1, 2, 3]", "2", "[ True,  True, False]")
logaddexp = binary_row(
    "logaddexp",
    "`log(exp(x1) + exp(x2))`, without overflow in the powers.",
    "[0.0, 900.0, -xp.inf]",
    "0.0",
    "[6.93147181e-01, 9.00000000e+02, 0.00000000e+00]",
)
logical_and = binary_row(
    "logical_and",
    "Whether both are true, or not zero.",
    "[True, False, True]",
    "True",
    "[ True, False,  True]",
)
logical_or = binary_row(
    "logical_or",
    "Whether either is true, or not zero.",
    "[True, False, True]",
    "False",
    "[ True, False,  True]",
)
logical_xor = binary_row(
    "logical_xor",
    "Whether just one is true, or not zero.",
    "[True, False, True]",
    "True",
    "[False,  True, False]",
)
maximum = binary_row(
    "maximum",
    "The greater of the two, or NaN if either is.",
    "[1.0, 3.0, xp.nan]",
    "2.0",
    "[ 2.,  3., nan]",
)
minimum = binary_row(
    "minimum",
    "The lesser of the two, or NaN if either is.",
    "[1.0, 3.0, xp.nan]",
    "2.0",
    "[ 1.,  2., nan]",
)
multiply = binary_row(
    "multiply",
    "The product: `x1 * x2`. For bools it is their `and`.",
    "[1, 2, 3]",
    "10",
    "[10, 20, 30]",
)
nextafter = binary_row(
    "nextafter",
    "The float next to x1, in the direction of x2.",
    "[0.0, 1.0, xp.inf]",
    "1.0",
    "[4.94065646e-324, 1.00000000e+000, 1.79769313e+308]",
)
not_equal = binary_row(
    "not_equal",
    "`x1 != x2`. NaN differs from everything.",
    "[1, 2, 3]",
    "2",
    "[ True, False,  True]",
)
pow = binary_row(
    "pow",
    "The power: `x1 ** x2`. An integer's negative power is truncated.",
    "[1, 2, 3]",
    "3",
    "[ 1,  8, 27]",
)
remainder = binary_row(
    "remainder",
    "`x1 % x2`, with the sign of x2. An integer modulo 0 gives 0.",
    "[7, -7, 0]",
    "3",
    "[1, 2, 0]",
)
subtract = binary_row("subtract", "The difference: `x1 - x2`.", "[1, 2, 3]", "10", "[-9, -8, -7]")
