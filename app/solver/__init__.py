"""From a chart to the odds on every square."""
