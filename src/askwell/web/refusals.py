"""How the service says no: one JSON shape, which names the cause and never repeats what was sent."""

import logging
import traceback
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from askwell.errors import AskwellError, InputError

UNAVAILABLE = "The service cannot answer just now. Its log says why."

log = logging.getLogger("askwell")


class Problem(BaseModel):
    message: str = Field(description="The cause and the next step.")
    type: str
    param: str | None = Field(description="The field at fault.")
    code: str
    urgent: str | None = Field(None, description="A notice to seek urgent help, for a refused question.")


class ProblemReply(BaseModel):
    error: Problem


class Refusal(Exception):
    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        param: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        kind = "invalid_request_error" if status < 500 else "server_error"
        self.status, self.headers = status, headers
        self.problem = Problem(message=message, type=kind, param=param, code=code, urgent=None)

    def response(self) -> JSONResponse:
        return JSONResponse({"error": self.problem.model_dump()}, self.status, self.headers)


def unauthorised(message: str) -> Refusal:
    return Refusal(401, "unauthorised", message, headers={"WWW-Authenticate": "Bearer"})


def refusal_for(error: Exception, private_path: str) -> Refusal:
    """What to tell the client of any error. One that names `private_path` is the owner's to mend."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestValidationError):
        return _invalid(error.errors()[0])
    if isinstance(error, HTTPException):
        return _unroutable(error)
    if isinstance(error, InputError) and private_path not in str(error):
        return Refusal(422, "invalid_request", str(error))
    if isinstance(error, AskwellError):
        log.error("%s", error)
        return Refusal(503, "unavailable", UNAVAILABLE, headers={"Retry-After": "30"})
    # Not the exception's own text, which may quote a question.
    log.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return Refusal(500, "internal_error", UNAVAILABLE)


def _invalid(problem: Mapping[str, Any]) -> Refusal:
    place = problem["loc"][1:]
    if problem["type"] == "json_invalid":
        cause = f"{problem['ctx']['error']} (character {place[0]})"
        return Refusal(400, "invalid_json", f"The body is not valid JSON: {cause}.")
    if not place and problem["type"] == "string_unicode":
        return Refusal(422, "invalid_request", "A field's name is not valid Unicode.")
    if not place:
        return Refusal(422, "invalid_request", "The body must be a JSON object. See /openapi.json.")
    param = ".".join(map(str, place)).encode(errors="replace").decode()[:80]
    cause = problem["msg"].removeprefix("Value error, ")
    return Refusal(422, "invalid_request", f"{param}: {cause}.", param=param)


def _unroutable(error: HTTPException) -> Refusal:
    if error.status_code == 400:  # all that FastAPI says of bytes that it cannot decode
        return Refusal(400, "invalid_json", "The body is not JSON in UTF-8, or is nested too deeply.")
    status = HTTPStatus(error.status_code)
    message = f"{status.phrase}. /openapi.json lists the routes."
    return Refusal(status, status.name.lower(), message, headers=error.headers)
