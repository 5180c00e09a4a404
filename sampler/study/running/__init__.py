"""Plans a study and runs its trials. It knows nothing of reports."""
