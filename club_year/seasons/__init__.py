"""Seasons: tables that add up a club's tournaments."""
