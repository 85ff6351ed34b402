"""The algorithms in plain Python, line by line with their papers. `names.py` lists them.

Each runs as it is, and `bandit_algorithms.compiled_objects` compiles it for simulations: that is why loops stand where
array expressions would make temporaries. The faster forms in `bandit_algorithms.learners` are tested against these.

They check their parameters, and trust their gains, which are in [0, 1] unless a class says otherwise. An array that a
method returns may change in the next call.
"""
