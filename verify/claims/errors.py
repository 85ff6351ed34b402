"""The errors that users see."""


class BadInput(ValueError):
    """The user's input cannot be read or makes no sense. The message names the cause, the place and the fix."""


class Rejected(Exception):
    """A certificate's evidence does not establish its verdict."""
