"""One file for each kind of step, which says what is still known of the rows that it gives."""
