- id: cartographer
  name: update the onboarding map
  description: Write the map again if it is stale. Name its file in `args`.
  entry: cartographer --if-stale
  args: [-o, docs/map.md]
  language: python
  pass_filenames: false
  always_run: true

- id: cartographer-check
  name: check the onboarding map
  description: Fail when the committed map is stale. Name its file in `args`.
  entry: cartographer --check
  args: [-o, docs/map.md]
  language: python
  pass_filenames: false
  always_run: true
