"""Models, migrations and queries into entities and their reads and writes."""
