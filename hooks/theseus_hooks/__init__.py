"""What only pre-commit needs: turns the state of the hook runner into the change to judge."""
