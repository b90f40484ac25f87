"""Ranges, recommendations, grades and costs, all from the policy. See docs/rei-coaching.md."""
