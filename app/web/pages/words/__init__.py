"""Everything that the pages say about rules, reports and players."""
