"""From a passage to the sides of its steps, with the values that the text gives to names."""
