"""What a run is doing, in words."""

_STAGES = {"compiling": "Compiling", "solving": "Solving", "belief": "Searching for the best plan"}


def stage_text(stage: str) -> str:
    return _STAGES.get(stage, stage)
