"""The stated limits on a formula. Input past one of them is refused at once."""

MAX_DIGITS = 1_000_000  # significant digits asked for, or written in one number
MAX_EXPONENT = 1_000_000  # the power of ten in a number as written, such as 1e-300
MAX_TOTAL_EXPONENT = 10_000_000  # those powers, added up over one formula
MAX_NESTING = 256  # brackets inside brackets
MAX_DEPTH = 2_000  # operations inside operations; a sum of k terms is k deep
MAX_TOKENS = 20_000  # numbers, names and signs in one formula
