"""The picture of the areas: what it shows (`plan`), in what order (`order`), and where (`draw`)."""
