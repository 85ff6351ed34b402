"""What the names of a statement are known to be."""

from dataclasses import dataclass, field

from verify.syntax.usage import Head


@dataclass
class Vocabulary:
    scalar: bool = False
    """Then there are only numbers, and every subscript is part of a name."""
    integers: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    """Every name in use."""
    defined: set[str] = field(default_factory=set)
    indices: set[str] = field(default_factory=set)
    """The letters that some sum or `for` runs over."""
    families: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    """Those that are declared."""
    labelled_plus: set[str] = field(default_factory=set)
    """Those whose raised + may be a label: they never occur without it."""
    bold: set[str] = field(default_factory=set)
    standing: set[Head] = field(default_factory=set)
    """Those that occur other than before a bracket."""
    called: set[Head] = field(default_factory=set)
    """Those that occur before brackets that a factor would not need."""
