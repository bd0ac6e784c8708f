"""`serve`."""

import socket
from dataclasses import replace
from typing import Annotated

import typer

from daydraft.cli.opening import library_on, open_planner
from daydraft.cli.options import config, options
from daydraft.cli.terminal import err, plain, report, say
from daydraft.domain.models.errors import DaydraftError
from daydraft.store import tokens
from daydraft.web.access import Access


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address requires tokens.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The port to listen on.")] = 8765,
    workers: Annotated[int, typer.Option(min=1, metavar="N", help="How many processes answer.")] = 1,
    require_tokens: Annotated[
        bool,
        typer.Option(
            "--require-tokens", help="Require tokens on loopback too. Also DAYDRAFT_REQUIRE_TOKENS."
        ),
    ] = False,
    public_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="The name users reach a reverse proxy by. It requires tokens. May be repeated. "
            "Also DAYDRAFT_PUBLIC_HOST.",
        ),
    ] = None,
) -> None:
    """Serve the web page and the HTTP API."""
    import uvicorn

    from daydraft.web.rate_limits import read_limits

    read_limits(config().rate_limits)
    access = Access.listening_on(
        host,
        require_tokens=require_tokens or config().require_tokens,
        public_hosts=public_host or config().public_hosts,
    )
    language = config().language
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        message = say(language, "serve.cannot_listen", host=host, port=port, cause=cause)
        raise DaydraftError("invalid_input", message) from None
    # Opened once here, so that a bad database, user or model is one clear error and not a worker's crash.
    with open_planner() as planner:
        library_on(planner.store)
        has_tokens = bool(tokens.listed(planner.store))

    # Workers are new processes, and the environment is all they inherit.
    replace(config(), require_tokens=access.require_tokens, public_hosts=access.public_hosts).export()

    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    if options().json:
        report({"url": url, "tokens": access.require_tokens})
    err().print(plain(say(language, "serve.listening", url=url)), soft_wrap=True)
    if access.require_tokens:
        err().print(say(language, "serve.tokens" if has_tokens else "serve.no_tokens_yet"), soft_wrap=True)
    uvicorn.run(
        "daydraft.web.app:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        log_level="warning",
        server_header=False,
        ws="none",
        # A worker that is still importing LangGraph on a busy machine is not a dead one.
        timeout_worker_healthcheck=60,
    )
