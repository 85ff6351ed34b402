"""What all commands share in reading their arguments."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption

from verify.claims.errors import BadInput


class Command(TyperCommand):
    """Refuses a repeated option that takes one value. Typer would silently keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                raise BadInput(f"{option.opts[0]} is given {times} times, but takes one value: give it once")
        return super().parse_args(ctx, args)
