"""A member's own page, which gathers what every app knows of their players."""
