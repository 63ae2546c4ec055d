"""Setting a tournament up: its options, and the page of the club that holds it."""
