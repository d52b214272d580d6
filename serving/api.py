"""The HTTP routes."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from .predictor import FieldError, Predictor
from .schema import MAX_BODY_BYTES, PredictRequest, PredictResponse

_MAX_PROBLEMS = 10


def create_api(predictor: Predictor) -> FastAPI:
    # FastAPI's documentation pages load scripts from other hosts.
    api = FastAPI(title="pxml-ray", docs_url=None, redoc_url=None)
    api.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)

    @api.post("/v1/predict", response_model=PredictResponse)
    def predict(request: PredictRequest) -> JSONResponse:
        """The best labels for each input."""
        try:
            return JSONResponse(predictor.predict(request))
        except FieldError as error:
            problem = {"loc": ("body", *error.location), "msg": str(error), "type": "value_error"}
            raise RequestValidationError([problem]) from error

    @api.exception_handler(RequestValidationError)
    def refuse(request: Request, error: RequestValidationError) -> JSONResponse:
        if isinstance(error.body, bytes):
            return JSONResponse({"detail": "Send JSON with the header Content-Type: application/json"}, 415)
        # FastAPI would echo the input, which may be huge, or a NaN that JSON cannot hold.
        problems = [{key: problem[key] for key in ("loc", "msg", "type")} for problem in error.errors()[:_MAX_PROBLEMS]]
        return JSONResponse({"detail": problems}, 422)

    return api
