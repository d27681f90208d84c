"""Decisions among lotteries, and whether stated preferences fit any utility."""
