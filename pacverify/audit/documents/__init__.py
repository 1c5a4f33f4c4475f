"""The audit of a document as it is: its arithmetic, found and checked step by step."""
