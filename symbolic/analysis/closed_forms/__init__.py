"""Values of sums, products, integrals and optima. Each is proposed formally, and then proved."""
