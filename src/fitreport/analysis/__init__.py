"""Take the columns that the options name from a table, and hand them to the statistics."""
