"""The algorithms in plain NumPy, line by line with their papers.

They are for reading, and the compiled learners of the same names in `bandit_algorithms.learners` are tested against
them. They trust their input: gains are in [0, 1], unless a class says otherwise.
"""
