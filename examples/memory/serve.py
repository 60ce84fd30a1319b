"""`python serve.py module:Class` puts a memory class behind the JSON lines of a program.

So a store can run in an environment of its own. A program in any other language does the same.
"""

import json
import sys
from pkgutil import resolve_name

import msgspec

from synthworld.memory.records import Event

METHODS = (
    *("remember", "forget", "forget_user", "correct", "share", "set_groups", "set_time"),
    *("recall", "list_all", "fetch", "read_history", "data_folder", "settle", "clean_up"),
)


def main() -> None:
    store = resolve_name(sys.argv[1])()
    for line in sys.stdin:
        message = json.loads(line)
        method, id = message.pop("type"), message.pop("id", None)
        if method == "start":
            continue
        if method == "supports":
            answer = [name for name in METHODS if hasattr(store, name)]
        else:
            events = (msgspec.convert(each, Event) for each in message.values())
            answer = getattr(store, method)(*events)
        if id:
            key = {"supports": "methods", "data_folder": "path"}.get(method, "text")
            print(json.dumps({"id": id, key: answer}, default=str), flush=True)


if __name__ == "__main__":
    main()
