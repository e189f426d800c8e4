"""Put curator's hooks into a host's settings, and take them out again."""
