"""COMET's checkpoints (Rei et al., 2020), run without its library."""
