"""Results as files for others: tables, figures, reports, sites, presentations and videos."""
