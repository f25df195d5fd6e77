"""What users do with the parser's findings: tables of events, the meanings of names, and spaCy's spans."""
