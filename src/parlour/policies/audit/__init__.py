"""What a rule loses against perfect play, and where."""

from parlour.policies.audit.auditing import audit, audit_range, size_text
from parlour.policies.audit.results import Audit, HiddenAudit, HiddenMistake, Mistake, Mixture, RangeAudit

__all__ = [
    "Audit",
    "HiddenAudit",
    "HiddenMistake",
    "Mistake",
    "Mixture",
    "RangeAudit",
    "audit",
    "audit_range",
    "size_text",
]
