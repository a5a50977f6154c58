"""The `http` object of a flow's scripts."""

from typing import Any

import aiohttp

MAX_BODY_BYTES = 16 * 1024 * 1024


async def send(request: dict[str, Any]) -> dict[str, Any]:
    """The response, or an `error` for the script to throw. Neither quotes the URL, which may hold a token."""
    if not request["url"].lower().startswith(("http://", "https://")):
        return {"error": "http takes only http:// and https:// URLs"}
    try:
        headers = {name: str(value) for name, value in (request.get("headers") or {}).items()}
        async with (
            aiohttp.ClientSession(skip_auto_headers=["Content-Type"]) as session,
            session.request(
                request.get("method") or "get", request["url"], headers=headers, data=_body(request, headers)
            ) as response,
        ):
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    return {"error": "the response is larger than 16 MB"}
            return {
                "ok": 200 <= response.status < 300,
                "status": response.status,
                "body": body.decode(response.charset or "utf-8", errors="replace"),
                "headers": {
                    name.lower(): ",".join(response.headers.getall(name)) for name in response.headers
                },
            }
    except PermissionError:
        return {"error": "scripts cannot read files, so multipartForm takes only text"}
    except aiohttp.ClientConnectorError as error:
        return {"error": f"cannot connect to {error.host}:{error.port}"}
    except (aiohttp.ClientError, ValueError, TypeError, AttributeError, LookupError) as error:
        return {"error": f"the request failed ({type(error).__name__})"}


def _body(request: dict[str, Any], headers: dict[str, str]) -> aiohttp.MultipartWriter | bytes | None:
    if form := request.get("multipartForm"):
        parts = aiohttp.MultipartWriter("form-data")
        for name, value in form.items():
            if isinstance(value, dict):
                raise PermissionError
            parts.append(str(value)).set_content_disposition("form-data", name=name)
        headers["Content-Type"] = parts.content_type
        return parts
    body = request.get("body")
    return None if body is None else str.encode(body)
