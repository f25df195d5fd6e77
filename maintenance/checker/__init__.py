"""Train the bundled checker on real and synthetic cases. model_cards/checker.md describes the recipe."""
