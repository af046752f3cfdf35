"""Games: how they are made, played, stored and watched."""
