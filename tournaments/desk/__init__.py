"""The registration desk: details, the waiting list, fees, prizes and affiliations."""
