"""Why a step that fails may still be no slip."""
