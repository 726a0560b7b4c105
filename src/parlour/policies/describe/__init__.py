"""Best play in words."""

from parlour.policies.describe.descriptions import Description, describe

__all__ = ["Description", "describe"]
