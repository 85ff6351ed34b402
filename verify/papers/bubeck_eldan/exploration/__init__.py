"""The cases, planted faults and searches of the claims about exploring a convex function, in §1 and §3."""
