"""Wrong learners, each named after its fault."""
