"""Makes valid PbML programs from a seed. `program.generate` is the way in."""
