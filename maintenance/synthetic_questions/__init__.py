"""The synthetic questions of ssmrc-mctest: who did what to whom, asked of the events of a parsed passage."""
