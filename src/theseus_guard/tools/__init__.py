"""The commands that no hook needs. Each folder holds its measure, its command and its output."""
