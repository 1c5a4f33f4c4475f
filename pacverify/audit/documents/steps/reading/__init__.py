"""From an obligation's LaTeX to a goal and premises as trees."""
