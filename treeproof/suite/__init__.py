"""Running `spec_tests` under pytest, and gathering a result from it."""
