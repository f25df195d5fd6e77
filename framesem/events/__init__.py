"""The rules behind the table of events: its parties, status, speakers and dates."""
