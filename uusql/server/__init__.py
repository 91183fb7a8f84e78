"""`uusql serve`: the commands over HTTP. Only `handover` works without the extra `serve`."""
