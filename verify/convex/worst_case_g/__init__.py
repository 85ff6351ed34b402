"""The searches for an f and a g that a measure cannot tell apart, in any dimension."""
