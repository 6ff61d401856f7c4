"""What goes over the wire, and its OpenAPI description. An item's keys are taken from the model of a task."""

from typing import Any, Literal

from pydantic import BaseModel, Field, StrictBool
from pydantic.json_schema import models_json_schema

from gauntlet_workers import __version__
from gauntlet_workers.contract import Check, Frozen, Language, Limits, Scoring
from orchestrator.scorer.results import ItemResult
from orchestrator.suites.kinds import DriverTask, FunctionTask

_REFERENCE = "#/components/schemas/{model}"


class ScoreRequest(Frozen):
    items: list[dict[str, Any]] = Field(fail_fast=True)
    partial: StrictBool = Field(False, description="Run all tests, and give the share passed as the reward.")


class ScoreResponse(BaseModel):
    results: list[ItemResult] = Field(description="In the order of the items.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str = __version__
    workers: int = Field(description="0 while a broker has none. Requests then wait.")
    queue: int = Field(description="Items in hand.")
    max_queue: int
    max_body_bytes: int
    limits: Limits = Field(description="For one program. An item may only lower them.")


class Error(BaseModel):
    error: str = Field(description="What is wrong, and what to do about it.")


class _ProgramKeys(BaseModel):
    response: str = Field("", description="A model's raw reply, from which the program is extracted.")
    code: str = Field("", description="A finished program, in place of `response`.")


class InlineItem(DriverTask, FunctionTask, _ProgramKeys):
    """A program with its task, which has the keys of a task in a suite.yaml, except those that name files."""

    id: str = "inline"
    task: str = ""
    driver: str = ""
    check: Check | None = None  # type: ignore[assignment]
    language: Language = Language.FORTRAN
    scoring: Scoring = Scoring.STRICT


class SuiteItem(Frozen, _ProgramKeys):
    """A program for a task of a suite that the server was started with."""

    suite: str
    task_id: str | int


def describe(suites: list[str], max_body_bytes: int, max_queue: int, has_token: bool) -> dict[str, Any]:
    refusals = {
        400: "The body is not JSON.",
        **({401: "The token is missing or wrong."} if has_token else {403: "It came from a web page."}),
        408: "The body came too slowly.",
        413: f"Over {max_body_bytes:,} bytes or {max_queue:,} items, or too many values. Split the batch.",
        415: "The content type is not application/json.",
        422: "An item is malformed, or asks for more than the server's limits. None has been judged.",
        429: "The queue is full. Send the request again after the seconds in Retry-After.",
        500: "A fault in the server.",
        503: "The server has no working sandbox or broker, or has been stopped.",
    }
    responses = {str(status): _json(Error, text) for status, text in refusals.items()}
    responses["429"]["headers"] = {"Retry-After": {"schema": {"type": "integer"}}}
    example = {"items": [{"code": "read *, i, j\nprint *, i + j\nend\n", "tests": [{"input": "1 2\n", "output": 3}]}]}
    score = {
        "operationId": "score",
        "summary": "Judge programs",
        "description": "Answers when all items have results. Closing the connection frees their work.",
        "requestBody": {"required": True, **_json(ScoreRequest, "A batch.", example=example)},
        "responses": {"200": _json(ScoreResponse, "A result for each item."), **responses},
    }
    health = {"summary": "State and limits", "security": [], "responses": {"200": _json(Health, "It is serving.")}}
    text = {"description": "Prometheus' text format.", "content": {"text/plain": {"schema": {"type": "string"}}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Fortran Gauntlet", "version": __version__},
        "security": [{"token": []}] if has_token else [],
        "paths": {
            "/v1/score": {"post": score},
            "/health": {"get": {"operationId": "health", **health}},
            "/metrics": {"get": {"operationId": "metrics", "summary": "Metrics", "responses": {"200": text}}},
        },
        "components": {
            "schemas": _schemas(suites, max_queue),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _schemas(suites: list[str], max_queue: int) -> dict[str, Any]:
    models = (ScoreRequest, ScoreResponse, InlineItem, SuiteItem, Health, Error)
    _, whole = models_json_schema([(model, "validation") for model in models], ref_template=_REFERENCE)
    schemas: dict[str, Any] = whole["$defs"]
    kinds: list[type[BaseModel]] = [InlineItem, SuiteItem] if suites else [InlineItem]
    items = {"anyOf": [_reference(kind) for kind in kinds]}
    schemas["ScoreRequest"]["properties"]["items"] |= {"items": items, "maxItems": max_queue}
    for kind in kinds:
        schemas[kind.__name__]["oneOf"] = [{"required": [key]} for key in _ProgramKeys.model_fields]
    if suites:
        schemas["SuiteItem"]["properties"]["suite"]["enum"] = suites
    # What is written differs from what is kept: keys may be left out, and sizes may be text.
    del schemas["Case"]["required"], schemas["Case"]["properties"]["any_output"]
    schemas["Case"]["properties"]["input"] = {"type": "string", "default": "", "description": "Standard input."}
    schemas["Case"]["properties"]["output"] = {"description": "What it must print: a number, text or a list."}
    for size in ("memory", "stack"):
        schemas["TaskLimits"]["properties"][size] = {
            "type": ["integer", "string", "null"],
            "description": "MiB, or 1g.",
        }
    return schemas


def _reference(model: type[BaseModel]) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(model=model.__name__)}


def _json(model: type[BaseModel], description: str, **more: Any) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": _reference(model), **more}}}
