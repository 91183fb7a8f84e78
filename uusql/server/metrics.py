"""What /metrics reports. No label holds anything that a request chose."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = Histogram(
            "uusql_request_seconds",
            "From a request's arrival to its answer.",
            ["route", "status"],
            buckets=_SECONDS,
            registry=self.registry,
        )
        self.batch_sizes = Histogram(
            "uusql_batch_requests",
            "Requests answered by one query, or stored by one commit.",
            ["queue"],
            buckets=(1, 2, 4, 8, 16, 32, 64),
            registry=self.registry,
        )
        self.waiting = Gauge(
            "uusql_waiting_requests", "Requests in a queue.", ["queue"], registry=self.registry
        )
        self.events = Counter("uusql_events", "Events stored by requests.", registry=self.registry)
        self.updates = Counter(
            "uusql_updates",
            "Trainings or, with --read-only, newly published files.",
            ["outcome"],
            registry=self.registry,
        )
