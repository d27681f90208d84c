"""The one pipeline: deal, solve, average, and set the belief value beside the average."""
