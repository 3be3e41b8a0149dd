"""The observation that a controller gets: `encoder` packs it in the engine, `decoder` unpacks it in the sandbox."""
