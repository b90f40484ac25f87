"""One learned policy, and the ranges and advice that come from it. See docs/rei-policy.md."""
