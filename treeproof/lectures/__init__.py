"""One page that works through both lectures again, from their tables."""
