"""Pick and order the blocks of a document. Nothing here knows the output format."""
