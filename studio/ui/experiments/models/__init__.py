"""The Models page: language models as designers."""
