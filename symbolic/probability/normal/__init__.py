"""The normal form: a polynomial in quantities that linearity and the laws of exp and log cannot split."""
