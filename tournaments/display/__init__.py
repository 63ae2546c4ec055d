"""What renders the standings: pages, spreadsheets and the API."""
