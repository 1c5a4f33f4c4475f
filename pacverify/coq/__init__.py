"""Export to Coq, so that a verdict can be checked without trusting this package."""
