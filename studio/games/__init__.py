"""Playing games through the store, and preparing them to be watched."""
