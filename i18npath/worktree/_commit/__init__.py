"""Put a scanned tree into a store."""
