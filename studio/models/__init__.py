"""What the Models page keeps and follows."""
