"""The second stage: infers types, shapes and ranges, and lowers a function to `ir`.

It is an abstract interpreter. What depends on no candidate runs on the host (`host`); arrays are
functions from an index to code (`arrays`); helpers are inlined (`calls`). What a pass learns too
late, such as that a variable becomes a float or that an array is written to, it notes in a `Site`,
and the function is interpreted again until a pass learns nothing.
"""
