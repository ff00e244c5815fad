"""What runs inside the user's Python.

This folder is copied beside each export under another name. So it imports nothing from `theseus_guard`, which that
Python may lack, or may be about to import from the commit under test.
"""
