"""Text → glyphs that are spelt, measured and fitted into boxes."""
