"""Who may ask: this machine, the holder of the token, or whoever a gateway lets through."""

import hashlib
import hmac
import os
import re
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import ip_address
from typing import Self

from fastapi import HTTPException, Request
from fastapi.security import HTTPBearer

from pxml_ray.errors import InputError

from .settings import Settings

TOKEN_VARIABLE = "PXML_TOKEN"


@dataclass(frozen=True)
class Access:
    """Holds the token's digest only, because Ray stores and shows a deployment's arguments."""

    token_digest: bytes | None
    behind_gateway: bool

    @classmethod
    def of(cls, settings: Settings) -> Self:
        file = settings.token_file
        token = file.expanduser().read_text("utf-8-sig", "replace") if file else os.environ.get(TOKEN_VARIABLE)
        if token is not None and not re.fullmatch("[!-~]{16,}", token := token.strip()):
            raise InputError(
                f"the token in {file or TOKEN_VARIABLE} must be 16 or more ASCII characters, with no space"
            )
        return cls(_digest(token) if token else None, settings.behind_gateway)

    def check_host(self, host: str | None) -> None:
        if not (self.token_digest or self.behind_gateway or is_loopback(host or "")):
            raise InputError(
                f"on {host}, other machines could ask without a token: listen on 127.0.0.1, set {TOKEN_VARIABLE} or "
                "token_file (--token-file), or set behind_gateway (--behind-gateway) if a gateway checks callers"
            )

    def check_request(self, request: Request) -> None:
        if self.token_digest:
            scheme, _, token = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(_digest(token.strip()), self.token_digest):
                raise HTTPException(401, "Send the header Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"})
        # A web page can reach loopback through a name of its own that it points here.
        elif not self.behind_gateway and not _names_loopback(request.headers.get("host", "localhost")):
            raise HTTPException(403, "The Host header must name loopback, unless the server has a token or a gateway")

    def documented(self) -> list[HTTPBearer]:
        """For the OpenAPI description. `check_request` does the checking, before the body is read."""
        return [HTTPBearer(auto_error=False)] if self.token_digest else []


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


@lru_cache(16)
def _names_loopback(header: str) -> bool:
    return is_loopback(re.sub(r":\d+$", "", header).strip("[]").lower())


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
