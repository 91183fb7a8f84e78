"""How to run a graph: directly, or in blocks with shortcuts. A plan is data, and runs nothing."""
