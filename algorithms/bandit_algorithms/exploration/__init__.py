"""Exploration measures: the paper's on a line, and the cone and sublevel measures in any dimension."""
