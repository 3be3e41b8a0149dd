"""Charts. Their modules load pyqtgraph, so import one only when it is first needed."""
