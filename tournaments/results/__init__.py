"""The results of matches between people: score sheets, slips, reports and corrections."""
