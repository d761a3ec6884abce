"""Backends whose verdict is known in advance, to test the suite itself."""
