"""As much of TeX as finds out what an author's macros stand for. Nothing is ever run."""
