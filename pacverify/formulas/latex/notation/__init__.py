"""What claims write beyond arithmetic: operators that bind, events and laws.

Each such phrase is built from its tokens before the grammar runs, and reaches the grammar as one token.
"""
