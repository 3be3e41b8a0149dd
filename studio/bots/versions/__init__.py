"""A bot's tested versions, stored with their results."""
