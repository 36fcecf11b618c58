"""What an estimate can and cannot say: intervals, predictions, checks and comparisons."""
