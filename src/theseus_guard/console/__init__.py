"""What every command needs to read its flags, print, and write to the working tree."""
