"""What only GitHub needs: turns an event into commits, and publishes the report."""
