"""Trains and measures the poker policy. Nothing here runs in a server."""
