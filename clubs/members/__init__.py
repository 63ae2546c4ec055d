"""A club's settings, its members and its invitations."""
