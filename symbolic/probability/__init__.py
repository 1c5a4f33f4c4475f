"""Claims about expectations, probabilities, sums and unknown functions."""
