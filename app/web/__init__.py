"""The web server: pages, the JSON API, and what guards them."""
