"""Every report, for a terminal, a page or a CI server, is made from the one result model."""
