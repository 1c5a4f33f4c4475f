"""The functions that have no closed form, on certified values."""
