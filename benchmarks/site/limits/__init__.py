"""Every page and route at the stated limits, and at a tenth of them."""
