"""Certified optima. A floating-point solver proposes, and exact arithmetic confirms."""
