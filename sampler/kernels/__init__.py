"""What only compiled samplers need. docs/architecture.md explains it."""
