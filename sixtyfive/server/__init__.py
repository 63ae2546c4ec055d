"""What `sixtyfive serve` runs: the web server, and the supervisor that keeps it running."""
