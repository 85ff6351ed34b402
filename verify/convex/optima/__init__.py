"""Optima. A floating-point solver proposes; for linear programs, exact arithmetic finishes and confirms."""
