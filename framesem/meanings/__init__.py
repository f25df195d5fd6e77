"""Looking up what a frame, role or roleset means."""
