"""Tables at which people play on the site. Practice is a table with three bots."""
