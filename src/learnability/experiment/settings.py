"""What the `experiment:` block has in either kind of study."""

from pathlib import Path

from pydantic import Field

from learnability.inputs.settings import Settings


class SiteSettings(Settings):
    texts: Path | None = None
    """A file of consent, instructions, buttons and debriefing."""
    voice: str = Field(default="en-us", pattern=r"^[A-Za-z][A-Za-z0-9-]{0,30}$")
    """The language of synthesised speech, as `espeak-ng --voices` lists it."""
    gap_ms: int = Field(default=400, ge=0, le=60_000)
    """The blank screen between trials."""
    completion_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    """Online, where participants are sent at the end."""
