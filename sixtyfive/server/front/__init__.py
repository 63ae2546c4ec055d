"""The asynchronous front: it holds the connections, and runs Django in a few threads."""
