"""`theseus init`, and the edits that it makes to a project's own files."""
