"""The catalogue: a module or a folder for each paper. Every claim at the top level of a module is found by its id."""
