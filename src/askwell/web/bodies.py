"""What the routes' request bodies have in common."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from askwell.review.feedback import LONGEST_QUESTION
from askwell.web.settings import MOST_BODY_BYTES


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("The text is empty")
    return text


# A string with a limit is also checked for lone surrogates, which can be neither stored nor sent back.
Text = Annotated[str, Field(max_length=MOST_BODY_BYTES)]
Question = Annotated[str, Field(max_length=LONGEST_QUESTION), AfterValidator(_not_blank)]


class Body(BaseModel):
    """Converts no type, and refuses a field that it does not know, which is usually a misspelt one."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
