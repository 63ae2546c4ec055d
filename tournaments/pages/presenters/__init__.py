"""A tournament's history, arranged for the templates in `tournaments/parts/`."""
