"""The one suite, with a file for each chapter of the specification."""
