"""Choosing models, agreeing to what they may cost, and following their work, on any page that calls them."""
