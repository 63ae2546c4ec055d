"""The public name of `common.errors`."""

from common.errors import Conflict, Invalid, Refusal

__all__ = ["Conflict", "Invalid", "Refusal"]
