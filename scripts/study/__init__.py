"""The parts of scripts/utility_study.py: replays, their differences, and a figure of those."""
