"""Arrays in, frozen results out. No files, no text for people, no drawing."""
