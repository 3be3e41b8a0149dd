"""One adapter for each library, and our own environments. Each imports its library only when it is loaded."""
