"""Every write of the companion app."""
