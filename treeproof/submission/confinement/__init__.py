"""What a submission may touch on Linux. docs/security.md has the threat model."""
