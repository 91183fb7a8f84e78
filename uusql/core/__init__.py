"""What every layer shares: errors and notes, ids, results."""
