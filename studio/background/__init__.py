"""Running work off the UI thread: executors, and the three forms `Task`, `LiveQuery` and `StreamingJob`."""
