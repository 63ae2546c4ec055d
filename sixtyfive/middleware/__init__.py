"""What is done to every request or answer."""
