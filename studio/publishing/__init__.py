"""Results as files for others: tables, reports and videos."""
