"""What every model of a table needs: its data, its target, and new rows to predict."""
