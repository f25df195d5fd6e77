"""What is known before any text is read: frames, roles, word forms and definitions."""
