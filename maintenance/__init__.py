"""The commands that rebuild what is bundled or generated."""
