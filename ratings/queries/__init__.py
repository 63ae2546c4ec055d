"""What the pages and the API show, as plain values with the names a viewer may see."""
