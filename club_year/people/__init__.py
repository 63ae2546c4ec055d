"""A player's pages, which reach into every app: the career, editing, merging and anonymising."""
