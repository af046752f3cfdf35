"""Sea Battle. This package is private: see the README for what is offered to programs."""
