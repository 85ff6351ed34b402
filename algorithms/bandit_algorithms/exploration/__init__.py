"""Measures that explore a convex function: the paper's on a line; the cone measure and the ladder in any dimension."""
