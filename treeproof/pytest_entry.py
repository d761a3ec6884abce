"""Loads the pytest plugin when the suite is asked for."""
