"""Other people's code as a backend: run in a child process, confined, and asked in plain data."""
