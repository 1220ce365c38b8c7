"""Puts an address in romaji or kana into Japanese, by the readings in the postal data."""

from pluto.address.readings.steps import Transcription, transcribe

__all__ = ["Transcription", "transcribe"]
