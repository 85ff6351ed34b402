"""The mass of the set on which f and g differ, in any dimension. The line has its own, quicker way."""
