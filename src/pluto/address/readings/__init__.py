"""Puts an address in romaji or kana into Japanese, by the readings in the postal data."""

from pluto.address.readings.steps import Transcription, ends_in_prefecture, transcribe

__all__ = ["Transcription", "ends_in_prefecture", "transcribe"]
