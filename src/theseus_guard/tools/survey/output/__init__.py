"""The survey as one HTML page, as text and as JSON."""
