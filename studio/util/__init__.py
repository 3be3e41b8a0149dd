"""General helpers that know no feature: the studio's folder, the log, tables and wording."""
