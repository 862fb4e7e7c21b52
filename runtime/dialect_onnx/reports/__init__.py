"""What the command line reports to people: scores, plots, and text that is safe to show."""
