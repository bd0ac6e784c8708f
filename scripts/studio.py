"""Start `langgraph dev` on the sample week, in a scratch store. Other options go to `langgraph dev`."""

import argparse
import datetime as dt
import os
import sys
from contextlib import closing
from pathlib import Path

from daydraft.config import Config
from daydraft.domain.models.errors import DaydraftError
from daydraft.services import Library
from daydraft.store import Store

ROOT = Path(__file__).resolve().parent.parent
DEFAULTS = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
    # Left unset, it falls back on LANGSMITH_API_KEY, and the server reports its usage with it.
    "LANGSMITH_CONTROL_PLANE_API_KEY": "",
    # The sample is about a whole day, whenever Studio is opened.
    "DAYDRAFT_NOW": f"{dt.date.today()}T08:30",
}


def main():
    if sys.version_info >= (3, 15):
        sys.exit("`langgraph dev` needs Python 3.14 or older. Try: UV_PYTHON=python3.13 make studio")
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--folder", type=Path, default=ROOT / ".studio", help="where scratch data goes")
    parser.add_argument("--language", choices=("en", "zh"), default="en", help="of the sample week")
    given, others = parser.parse_known_args()
    for name, value in DEFAULTS.items():
        os.environ.setdefault(name, value)

    # Never the user's own store. The sample's dates are relative, so each day has a store of its own.
    config = Config.from_env()
    now = config.fixed_clock() or dt.datetime.now()
    database = given.folder.resolve() / f"{now:%Y-%m-%d}-{given.language}.db"
    with closing(Store(database)) as store:
        library = Library(store, config.user, now)
        if not library.has_sample():
            library.load_sample(given.language)
    os.environ["DAYDRAFT_DB"] = str(database)
    print(f"The sample week is in {database}, and the clock stands at {now:%Y-%m-%d %H:%M}.", flush=True)

    os.chdir(database.parent)
    options = ["--config", str(ROOT / "langgraph.json"), "--no-browser", "--no-reload", *others]
    os.execv(sys.executable, [sys.executable, "-m", "langgraph_cli", "dev", *options])


if __name__ == "__main__":
    try:
        main()
    except DaydraftError as error:
        sys.exit(str(error))
