"""View models that several screens share, beside the templates of the same name."""
