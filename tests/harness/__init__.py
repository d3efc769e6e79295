"""Runs PbML programs through `pbmlc` and `pbml` and compares what happens with what they expect."""
